package dev.sqlguard.service.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.protobuf.util.JsonFormat;
import dev.sqlguard.v1.Action;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActionDigestTest {
  private static String digest(String args) throws IOException {
    Action.Builder action = Action.newBuilder().setTool("t");
    JsonFormat.parser().merge(args.replace('\'', '"'), action.getArgsBuilder());
    return ActionDigest.of(action.build());
  }

  @Test
  void itIsTheHashOfTheDocumentedEncoding() throws IOException {
    // By UTF-16 units the emoji would come before the wide letter.
    String encoded = "sqlguard.v1.Action:s1:tm3:s1:al4:ntfd3ff0000000000000s3:Ａs2:és4:😀m0:";
    assertThat(digest("{'😀': {}, 'Ａ': 'é', 'a': [null, true, false, 1]}"))
        .isEqualTo("sha256:" + Hashing.sha256().hashString(encoded, UTF_8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'a': 1, 'b': {'c': 2, 'd': 3}} | {'b': {'d': 3, 'c': 2}, 'a': 1.0} | true",
        "{'a': 1} | {'a': '1'} | false",
        "{'a': null} | {} | false",
        "{'a': []} | {'a': {}} | false",
        "{'a': ['b', 'c']} | {'a': ['bs1:c']} | false",
        "{'a': [[], 1]} | {'a': [[1]]} | false",
        "{'a': [1, 2]} | {'a': [2, 1]} | false",
        "{'ab': 'c'} | {'a': 'bc'} | false",
        "{'sql': 'SELECT 1'} | {'sql': 'SELECT  1'} | false",
      })
  void onlyTheSameActionHasTheSameDigest(String one, String other, boolean same)
      throws IOException {
    assertThat(digest(one).equals(digest(other))).isEqualTo(same);
  }
}
