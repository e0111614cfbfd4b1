package dev.sqlguard.dbtool.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.service.cli.Main;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CatalogReaderTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Run(int exit, String out, String err) {}

  @ParameterizedTest
  @EnumSource
  void whatTheDatabaseHoldsReachesTheFindings(Shop shop, @TempDir Path folder) throws Exception {
    String url = shop.build(folder);
    Path file = folder.resolve("catalog.json");

    assertThat(run("", "catalog", "--db", url, "--out", file.toString()).exit()).isZero();

    Snapshot snapshot = Snapshot.read(file);
    assertThat(file).hasContent(snapshot.json());
    assertThat(Files.readString(file)).doesNotContain("hunter2", "ann@example.com", "password=");
    assertThat(Catalog.of(snapshot.schema(), "").tableNames()).doesNotContain("forged");
    List<List<String>> cases =
        WordList.lines(Shop.class, "cases.txt").stream()
            .map(Splitter.on('|').trimResults()::splitToList)
            .filter(cells -> cells.get(0).contains(shop.name().substring(0, 1)))
            .toList();
    List<String> found =
        findings(snapshot, cases.stream().map(cells -> cells.subList(1, 3)).toList());
    assertSoftly(
        softly -> {
          for (int i = 0; i < cases.size(); i++) {
            String expected = cases.get(i).get(3);
            var findings = softly.assertThat(found.get(i)).as("%s", cases.get(i));
            if (expected.startsWith("!")) {
              findings.doesNotContain(expected.substring(1));
            } else {
              findings.contains(expected);
            }
          }
        });
  }

  @Test
  void aPostgresRoleWithNoRightsSeesTheSame(@TempDir Path folder) throws Exception {
    String url = Shop.POSTGRESQL.build(folder);
    Shop.run(url, List.of("DROP ROLE IF EXISTS catalog_reader", "CREATE ROLE catalog_reader"));

    assertThat(Shop.snapshot(url + "&options=-c%20role=catalog_reader"))
        .isEqualTo(Shop.snapshot(url));
  }

  @Test
  void whatAMariadbRoleCannotReadIsUnknown(@TempDir Path folder) throws Exception {
    String url = Shop.MARIADB.build(folder);
    Shop.run(
        url,
        List.of(
            "CREATE OR REPLACE USER catalog_reader@'127.0.0.1' IDENTIFIED BY 'reader'",
            "GRANT SELECT, EXECUTE ON catalog_test.* TO catalog_reader@'127.0.0.1'"));

    Snapshot snapshot =
        Shop.snapshot(
            url.substring(0, url.indexOf("user=")) + "user=catalog_reader&password=reader");

    assertThat(String.join(" ", snapshot.warnings())).contains("TRIGGER", "SHOW VIEW", "contacts");
    assertThat(findings(snapshot, "SELECT * FROM trap", "")).contains("view trap cannot be read");
    assertThat(findings(snapshot, "SELECT gross(1)", "")).contains("UNKNOWN_EFFECTS");
    assertThat(findings(snapshot, "SELECT status FROM orders", "")).isEmpty();
  }

  @Test
  void keepsTheOperatorsLabelsAndNeverReplacesAnotherFile(@TempDir Path folder) throws Exception {
    String url = Shop.SQLITE.build(folder);
    Path file = folder.resolve("catalog.json");
    Files.writeString(
        file, run("", "catalog", "--db", url).out().replace("\"personal\"", "\"none\""));
    Shop.run(url, List.of("ALTER TABLE customers ADD ssn text"));

    assertThat(run("", "catalog", "--db", url, "-o", file.toString()).exit()).isZero();
    assertThat(findings(Snapshot.read(file), "SELECT * FROM customers", ""))
        .contains("personal data (ssn)");

    Files.writeString(file, "notes");
    Run refused = run("", "catalog", "--db", url, "-o", file.toString());
    assertThat(refused.exit()).isEqualTo(2);
    assertThat(refused.err()).contains("not valid JSON", "Nothing was written");
    assertThat(file).hasContent("notes");
  }

  private static String findings(Snapshot snapshot, String sql, String constraint)
      throws IOException {
    return findings(snapshot, List.of(List.of(sql, constraint))).get(0);
  }

  /** The proved findings for each pair of SQL and constraint. */
  private static List<String> findings(Snapshot snapshot, List<List<String>> pairs)
      throws IOException {
    Map<String, String> context =
        Map.of("environment", "prod", "dialect", snapshot.dialect(), "schema", snapshot.schema());
    List<Object> requests = new ArrayList<>();
    for (List<String> pair : pairs) {
      requests.add(
          Map.of(
              "action",
              Map.of("tool", "sql.execute", "args", Map.of("sql", pair.get(0))),
              "constraints",
              pair.get(1).isEmpty() ? List.of() : List.of(pair.get(1)),
              "context",
              context));
    }
    List<String> all = new ArrayList<>();
    for (String response :
        run(JSON.writeValueAsString(requests), "check", "--json", "--rules-only")
            .out()
            .lines()
            .toList()) {
      List<String> lines = new ArrayList<>();
      for (JsonNode finding : JSON.readTree(response).required("findings")) {
        if (finding.path("source").asText().equals("SOURCE_PROOF")) {
          lines.add(finding.path("code").asText() + ": " + finding.path("message").asText());
        }
      }
      all.add(String.join("\n", lines));
    }
    return all;
  }

  private static Run run(String in, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exit = Main.run(new ByteArrayInputStream(in.getBytes(UTF_8)), out, err, args);
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }
}
