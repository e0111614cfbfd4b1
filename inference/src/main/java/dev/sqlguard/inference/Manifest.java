package dev.sqlguard.inference;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import java.util.List;
import java.util.Map;

/**
 * The contents of a bundle's {@code bundle.json}.
 *
 * @param stage its place in a cascade; the lowest is asked first
 * @param sureFrom it answers, rather than handing over, when its verdict is at least this likely
 * @param tags the names of the bits that mark a token, lowest bit first
 * @param facts the names of the entries of the fact vector
 * @param sha256 the checksum of each file
 */
@JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
record Manifest(
    String name,
    String version,
    int stage,
    double sureFrom,
    int piecesPerWord,
    List<String> outputs,
    List<String> tags,
    List<String> facts,
    Size size,
    Map<String, String> sha256) {
  /** What serving needs to know of the encoder's size. */
  record Size(int width) {}
}
