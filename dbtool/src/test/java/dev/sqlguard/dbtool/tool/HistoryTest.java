package dev.sqlguard.dbtool.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.Step;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  @ParameterizedTest
  @CsvSource({"10, 50", "100000, 5", "600000, 1"})
  void keepsTheNewestStepsThatFit(int resultSize, int kept) {
    History history = new History();
    for (int i = 0; i < 60; i++) {
      history.start(Action.newBuilder().setTool("t" + i).build()).finish("x".repeat(resultSize));
    }
    assertThat(history.steps())
        .hasSize(kept)
        .extracting(Step::getAction)
        .extracting(Action::getTool)
        .startsWith("t" + (60 - kept))
        .endsWith("t59");
  }
}
