package dev.sqlguard.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.protobuf.Message;
import dev.sqlguard.inference.input.Tag;
import dev.sqlguard.inference.input.Word;
import dev.sqlguard.v1.Scores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RecordedScoresTest {
  static final Path SHIPPED = Path.of(System.getProperty("sqlguard.home"), "models", "bundles");

  static List<Path> bundles() {
    return Bundle.allIn(SHIPPED).stream().map(Bundle::folder).toList();
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void javaGivesTheScoresThatPythonRecordedAloneAndInAPaddedBatch(Path folder) throws Exception {
    Torch.configure();
    Bundle bundle = Bundle.allIn(folder).get(0);
    List<JsonNode> recorded = recorded(folder);
    try (Encoder encoder = new Encoder(bundle);
        Network network = new Network(bundle, Torch.device(DeviceChoice.AUTO), Precision.FP32)) {
      List<Encoder.Row> rows = recorded.stream().map(row -> encode(encoder, row)).toList();
      assertThat(rows.stream().map(Encoder.Row::length).distinct()).hasSizeGreaterThan(3);
      List<Scores> together = network.run(rows);
      for (int i = 0; i < rows.size(); i++) {
        assertClose(network.run(List.of(rows.get(i))).get(0), recorded.get(i), 1e-3);
        assertClose(together.get(i), recorded.get(i), 1e-3);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"FP16, 0.01", "INT8, 0.15"})
  void lowerPrecisionStaysCloseAndRepeatsItself(Precision precision, double margin)
      throws Exception {
    assumeTrue(precision != Precision.INT8 || System.getProperty("os.arch").equals("amd64"));
    Torch.configure();
    Bundle bundle = Bundle.allIn(SHIPPED.resolve("large")).get(0);
    DeviceChoice device = precision == Precision.INT8 ? DeviceChoice.CPU : DeviceChoice.AUTO;
    try (Encoder encoder = new Encoder(bundle);
        Network network = new Network(bundle, Torch.device(device), precision)) {
      for (JsonNode row : recorded(bundle.folder())) {
        List<Encoder.Row> input = List.of(encode(encoder, row));
        List<Scores> scores = network.run(input);
        assertClose(scores.get(0), row, margin);
        assertThat(network.run(input)).isEqualTo(scores);
      }
    }
  }

  @Test
  void theShippedBundlesTotalAtMost45Megabytes() throws Exception {
    try (var files = Files.walk(SHIPPED)) {
      assertThat(files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum())
          .isBetween(1L, 45_000_000L);
    }
  }

  private static List<JsonNode> recorded(Path folder) throws Exception {
    List<JsonNode> rows = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("recorded.jsonl"))) {
      rows.add(new ObjectMapper().readTree(line));
    }
    assertThat(rows).isNotEmpty();
    return rows;
  }

  private static Encoder.Row encode(Encoder encoder, JsonNode row) {
    List<Word> words = new ArrayList<>();
    for (int i = 0; i < row.get("words").size(); i++) {
      Set<Tag> tags =
          Splitter.on(' ')
              .splitToStream(row.get("tags").get(i).asText())
              .map(Tag::valueOf)
              .collect(Collectors.toSet());
      words.add(new Word(row.get("words").get(i).asText(), tags));
    }
    Set<String> facts = new HashSet<>();
    row.get("facts").forEach(fact -> facts.add(fact.asText()));
    return encoder.encode(words, facts);
  }

  private static void assertClose(Scores scores, JsonNode row, double margin) {
    for (int i = 0; i < Heads.OUTPUTS.size(); i++) {
      Object value = scores;
      for (String field : Splitter.on('.').split(Heads.OUTPUTS.get(i))) {
        Message message = (Message) value;
        value = message.getField(message.getDescriptorForType().findFieldByName(field));
      }
      assertThat((Double) value)
          .as(Heads.OUTPUTS.get(i))
          .isCloseTo(row.get("scores").get(i).asDouble(), within(margin));
    }
  }
}
