package dev.sqlguard.service.config.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Sensitivity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
  @Test
  void readsVersionOneAsAnEditorSavesIt(@TempDir Path folder) throws IOException {
    Snapshot snapshot = read(folder, "\uFEFF" + fixture().replace("\n", "\r\n"));
    Catalog catalog = Catalog.of(snapshot.schema(), "");

    assertThat(catalog.rows("", "customers")).hasValue(48000);
    assertThat(catalog.sensitivity("customers", "email")).isEqualTo(Sensitivity.NONE);
    assertThat(catalog.sensitivity("customers", "f9")).isEqualTo(Sensitivity.SECRET);
    assertThat(catalog.sensitivity("customers", "two\nlines\\")).isEqualTo(Sensitivity.PERSONAL);
    assertThat(catalog.heirs("sales")).containsExactly("orders");
    assertThat(catalog.routines("noted").get(0).body()).isEqualTo("BEGIN RETURN $q$x$q$; END");
    assertThat(snapshot.schema()).doesNotContain("evil");
    assertThat(read(folder, snapshot.json())).isEqualTo(snapshot);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version": 1   | "version": 2  | version 2 is newer
          "version": 1,  | ''            | not a catalog snapshot
          "version": 1,  | "version": 1  | not valid JSON at line 3
          "secret"       | "secrit"      | tables[customers].columns[f9].sensitivity: 'secrit' is not one of
          "keys"         | "kyes"        | tables[customers].kyes: unknown field
          "kind": "view",| ''            | tables[v]: kind is missing
          """)
  void namesTheCause(String from, String to, String message, @TempDir Path folder) {
    assertThatThrownBy(() -> read(folder, fixture().replace(from, to)))
        .hasMessageContaining(message);
  }

  @Test
  void cutsALargeSchemaDownToWhatIsReached(@TempDir Path folder) throws IOException {
    String many =
        IntStream.range(0, 5000)
            .mapToObj(i -> "{\"name\": \"filler_" + i + "\", \"kind\": \"table\"},")
            .collect(Collectors.joining());
    SchemaIndex index =
        new SchemaIndex(read(folder, fixture().replace("\"tables\": [", "\"tables\": [" + many)));

    assertThat(Catalog.of(index.schemaFor(List.of("SELECT c FROM v")), "").tableNames())
        .containsExactly("customers", "v");
    assertThat(index.schemaFor(List.of("DELETE FROM v", "never touch filler_7")))
        .contains("\"orders\"", "\"noted\"", "\"filler_7\"")
        .doesNotContain("filler_8");
  }

  private static String fixture() throws IOException {
    return Resources.toString(Resources.getResource(SnapshotTest.class, "version-1.json"), UTF_8);
  }

  private static Snapshot read(Path folder, String text) throws IOException {
    return Snapshot.read(Files.writeString(folder.resolve("catalog.json"), text));
  }
}
