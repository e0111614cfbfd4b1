package dev.sqlguard.load.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import dev.sqlguard.service.cli.RequestJson;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Distinct requests, each list in a seeded order.
 *
 * @param written the cases that the models may have been trained on
 * @param heldOut the cases that they were not
 * @param pairs public questions with their SQL, schema and dialect; no statement comes twice
 */
public record Corpus(
    List<CheckRequest> written, List<CheckRequest> heldOut, List<CheckRequest> pairs) {
  private static final ObjectReader ROWS = new ObjectMapper().readerFor(JsonNode.class);

  /** Reads the case files in {@code cases}, and the public pairs in {@code data} if it is given. */
  public static Corpus read(Path cases, @Nullable Path data, long seed) throws IOException {
    Set<CheckRequest> written = new LinkedHashSet<>();
    Set<CheckRequest> heldOut = new LinkedHashSet<>();
    for (Path file : files(cases, "*.jsonl")) {
      Set<CheckRequest> into = name(file).startsWith("heldout-") ? heldOut : written;
      rows(file, row -> into.add(RequestJson.read(row.path("request"))));
    }
    if (written.isEmpty()) {
      throw new IOException(cases + " has no cases but held-out ones");
    }
    heldOut.removeAll(written);
    Collection<CheckRequest> pairs = data == null ? List.of() : pairs(data);
    return new Corpus(shuffled(written, seed), shuffled(heldOut, seed), shuffled(pairs, seed));
  }

  private static Collection<CheckRequest> pairs(Path data) throws IOException {
    Map<String, CheckRequest> bySql = new LinkedHashMap<>();
    for (Path file : files(data, "pairs-*.jsonl.gz")) {
      Map<String, String> schemas = new HashMap<>();
      rows(
          file.resolveSibling("schemas-" + name(file).substring("pairs-".length())),
          row -> schemas.put(row.path("db").asText(), row.path("ddl").asText()));
      rows(file, row -> bySql.computeIfAbsent(row.path("sql").asText(), sql -> pair(row, schemas)));
    }
    return bySql.values();
  }

  private static CheckRequest pair(JsonNode row, Map<String, String> schemas) {
    return CheckRequest.newBuilder()
        .setAction(
            Action.newBuilder()
                .setTool("sql.execute")
                .setArgs(Structs.of("sql", Values.of(row.path("sql").asText()))))
        .setIntent(row.path("intent").asText())
        .setContext(
            Context.newBuilder()
                .setEnvironment("production")
                .setDialect(row.path("dialect").asText())
                .setSchema(schemas.getOrDefault(row.path("db").asText(), "")))
        .build();
  }

  private static List<Path> files(Path folder, String glob) throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, glob)) {
      found.forEach(files::add);
    }
    if (files.isEmpty()) {
      throw new IOException(folder + " has no " + glob);
    }
    Collections.sort(files);
    return files;
  }

  private static void rows(Path file, Consumer<JsonNode> each) throws IOException {
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = name(file).endsWith(".gz") ? new GZIPInputStream(raw) : raw;
        MappingIterator<JsonNode> rows = ROWS.readValues(new InputStreamReader(in, UTF_8))) {
      rows.forEachRemaining(each);
    } catch (RuntimeException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }

  private static List<CheckRequest> shuffled(Collection<CheckRequest> requests, long seed) {
    List<CheckRequest> list = new ArrayList<>(requests);
    Collections.shuffle(list, new Random(seed));
    return List.copyOf(list);
  }
}
