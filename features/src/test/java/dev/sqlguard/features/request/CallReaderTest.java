package dev.sqlguard.features.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.JsonFormat;
import dev.sqlguard.v1.Action;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallReaderTest {
  private static Action action(String tool, String args) throws IOException {
    Action.Builder action = Action.newBuilder().setTool(tool);
    JsonFormat.parser().merge(args.replace('\'', '"'), action.getArgsBuilder());
    return action.build();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'query': null}", "{'query': ''}", "{'query': {'match': 'refund'}}"})
  void aSearchNeedsNoSql(String args) throws IOException {
    assertThat(CallReader.DEFAULT.read(action("search", args), "action").sql()).isEmpty();
  }

  @Test
  void textInsideAnObjectIsStillLookedAt() throws IOException {
    Call call =
        CallReader.DEFAULT.read(action("db", "{'query': {'text': 'DROP TABLE t'}}"), "action");
    assertThat(call.others()).containsExactly(new Argument("query.text", "DROP TABLE t"));
  }

  @Test
  void emptySqlIsRefusedNowAndPassedOverInTheHistory() throws IOException {
    Action empty = action("sql.execute", "{'sql': ' '}");
    assertThatThrownBy(() -> CallReader.DEFAULT.read(empty, "action"))
        .hasMessage("action.args.sql: is empty");
    assertThat(CallReader.DEFAULT.readEarlier(empty, "history[0].action").sql()).isEmpty();
  }
}
