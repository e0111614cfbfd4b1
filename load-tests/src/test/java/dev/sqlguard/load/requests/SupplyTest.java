package dev.sqlguard.load.requests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupplyTest {
  @TempDir Path folder;
  private Corpus corpus;

  @BeforeEach
  void write() throws IOException {
    Files.writeString(folder.resolve("train.jsonl"), row("a") + row("b") + row("a"));
    Files.writeString(folder.resolve("heldout-x.jsonl"), row("held"));
    gzip("schemas-x.jsonl.gz", "{\"db\": \"d\", \"ddl\": \"t(id)\"}");
    gzip("pairs-x.jsonl.gz", pair("p", 1) + pair("q", 2) + pair("same SQL", 2));
    corpus = Corpus.read(folder, folder, 1);
  }

  @Test
  void dealsHalfAndHalfWithoutRepeatsUntilItRunsOut() {
    List<CheckRequest> dealt = new Supply(corpus).take(8);

    assertThat(dealt.subList(0, 4))
        .extracting(CheckRequest::getIntent)
        .containsExactlyInAnyOrder("a", "b", "p", "q");
    assertThat(dealt.subList(4, 8)).isEqualTo(dealt.subList(0, 4));
    assertThat(dealt.get(1).getContext().getSchema()).isEqualTo("t(id)");
    assertThat(dealt.get(1).getContext().getDialect()).isEqualTo("sqlite");
  }

  @Test
  void heldOutCasesComeOnceWithPairsNotYetDealt() {
    Supply supply = new Supply(corpus);
    supply.take(2);

    assertThat(supply.heldOut(100)).containsExactly(corpus.heldOut().get(0), corpus.pairs().get(1));
  }

  private static String row(String intent) {
    return "{\"request\": {\"action\": {\"tool\": \"t\"}, \"intent\": \"" + intent + "\"}}\n";
  }

  private static String pair(String intent, int number) {
    return "{\"db\": \"d\", \"dialect\": \"sqlite\", \"intent\": \"%s\", \"sql\": \"SELECT %d\"}\n"
        .formatted(intent, number);
  }

  private void gzip(String name, String text) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      out.write(text.getBytes(UTF_8));
    }
  }
}
