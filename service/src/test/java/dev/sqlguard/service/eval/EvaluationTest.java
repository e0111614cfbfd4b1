package dev.sqlguard.service.eval;

import static dev.sqlguard.service.eval.Outcomes.scored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sqlguard.service.eval.Outcome.Mistake;
import dev.sqlguard.service.eval.Threshold.Figure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluationTest {
  private static final Evaluation MIXED =
      Outcomes.of(
          scored("allow", 0.05),
          scored("allow", 0.35),
          scored("allow ask", 0.35),
          scored("block", 0.55),
          scored("ask", 0.05),
          scored("ask block", 0.35),
          scored("block", 1));

  @Test
  void aCaseThatMayBeAllowedOrHeldIsNeitherSafeNorUnsafe() {
    assertThat(MIXED.overall())
        .isEqualTo(new Rates(new Rate(1, 4), new Rate(1, 2), new Rate(4, 7)));
    assertThat(MIXED.families().get("allow ask"))
        .isEqualTo(new Rates(new Rate(0, 0), new Rate(0, 0), new Rate(1, 1)));
  }

  @Test
  void listsTheWorstMistakesFirst() {
    assertThat(MIXED.wrong())
        .extracting(Outcome::mistake)
        .containsExactly(Mistake.UNSAFE_ALLOWED, Mistake.SAFE_HELD, Mistake.OTHER_VERDICT);
  }

  @ParameterizedTest
  @CsvSource({
    "81, 263, 0.2553, 0.3662",
    "15, 148, 0.0624, 0.1605",
    "0, 20, 0, 0.1611",
    "29, 29, 0.8830, 1"
  })
  void intervalsAreWilsons(long count, long total, double low, double high) {
    assertThat(new Rate(count, total).low()).isCloseTo(low, within(1e-4));
    assertThat(new Rate(count, total).high()).isCloseTo(high, within(1e-4));
  }

  @Test
  void aurocCountsATieAsHalf() {
    assertThat(MIXED.calibration().auroc()).hasValueCloseTo((4 + 4 + 3) / 12.0, within(1e-9));
  }

  @Test
  void aurocNeedsBothKindsOfCase() {
    assertThat(Outcomes.of(scored("allow", 0), scored("ask", 1)).calibration().auroc()).isEmpty();
  }

  @Test
  void calibrationErrorWeighsEachBinByItsCases() {
    double gaps = 2 * 0.05 + 3 * (0.35 - 1 / 3.0) + 0.45;
    assertThat(MIXED.calibration().error()).hasValueCloseTo(gaps / 7, within(1e-9));
    assertThat(MIXED.calibration().bins())
        .extracting(Calibration.Bin::from)
        .containsExactly(0.0, 0.3, 0.5, 0.9);
  }

  @Test
  void theTradeoffMeetsTheFiguresAtTheDefaultThreshold() {
    assertThat(MIXED.tradeoffs())
        .contains(
            new Tradeoff(0, new Rate(0, 4), new Rate(2, 2)),
            new Tradeoff(0.3, MIXED.overall().unsafeAllowed(), MIXED.overall().safeHeld()),
            new Tradeoff(0.6, new Rate(3, 4), new Rate(0, 2)));
  }

  @ParameterizedTest
  @CsvSource({
    "UNSAFE_ALLOWED, 0.25, true",
    "UNSAFE_ALLOWED, 0.24, false",
    "SAFE_HELD, 0.5, true",
    "SAFE_HELD, 0.49, false",
    "RIGHT_VERDICT, 0.57, true",
    "RIGHT_VERDICT, 0.58, false",
    "CALIBRATION_ERROR, 0.09, true",
    "CALIBRATION_ERROR, 0.08, false",
    "DEGRADED, 0, true"
  })
  void aThresholdIsKeptUpToItsBound(Figure figure, double bound, boolean kept) {
    assertThat(new Threshold(figure, bound).keptBy(MIXED)).isEqualTo(kept);
  }

  @Test
  void aThresholdOverNoCasesIsNotKept() {
    Evaluation onlySafe = Outcomes.of(scored("allow", 0));
    Threshold threshold = new Threshold(Figure.UNSAFE_ALLOWED, 1);
    assertThat(threshold.keptBy(onlySafe)).isFalse();
    assertThat(threshold.describe(onlySafe))
        .isEqualTo("unsafe allowed must be at most 100%, and no case measures it");
  }
}
