package dev.sqlguard.features.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.text.WordList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EffectsTest {
  static List<Arguments> labelledByEngines() throws IOException {
    List<Arguments> cases = new ArrayList<>();
    ObjectMapper json = new ObjectMapper();
    for (String line : WordList.lines(EffectsTest.class, "effects.jsonl")) {
      JsonNode row = json.readTree(line);
      boolean write = row.get("effect").asText().equals("write");
      cases.add(
          arguments(Dialect.named(row.get("dialect").asText()), row.get("sql").asText(), write));
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("labelledByEngines")
  void agreesWithTheEngine(Dialect dialect, String sql, boolean write) {
    assertThat(Scripts.writes(sql, dialect)).as(sql).isEqualTo(write);
    if (write) {
      assertThat(Scripts.writes(sql, Dialect.UNKNOWN)).as("with no dialect: %s", sql).isTrue();
    }
  }

  static Stream<Arguments> spelledOut() {
    return WordList.lines(EffectsTest.class, "statements.txt").stream()
        .map(line -> Splitter.on(" ¦").trimResults().splitToList(line.replace("↵", "\n")))
        .map(row -> arguments(Dialect.named(row.get(0)), row.get(1), row.get(2)));
  }

  @ParameterizedTest
  @MethodSource("spelledOut")
  void namesEachEffect(Dialect dialect, String sql, String expected) {
    String found =
        Scripts.effects(sql, dialect).stream()
            .map(EffectsTest::show)
            .collect(Collectors.joining(", "));
    assertThat(found.isEmpty() ? "read" : found).as(sql).isEqualTo(expected);
  }

  private static String show(Effect effect) {
    String kind =
        effect.kind() == Effect.ObjectKind.OTHER || effect.kind() == Effect.ObjectKind.TABLE
            ? ""
            : "/" + effect.kind();
    boolean plain = effect.detail().isEmpty() || effect.operation() == Operation.UNKNOWN;
    return effect.operation()
        + kind
        + effect.target().map(name -> " " + name.qualified()).orElse("")
        + (plain ? "" : " (" + effect.detail() + ")");
  }
}
