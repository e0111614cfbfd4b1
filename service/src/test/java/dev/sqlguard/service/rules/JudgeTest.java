package dev.sqlguard.service.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.DefaultVerdict;
import dev.sqlguard.inference.Prediction;
import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Verdict;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class JudgeTest {
  private static final List<Evidence> EVIDENCE =
      Examples.ALL.stream().map(Asked::evidence).toList();

  @Property(tries = 200)
  void noModelLowersAFloor(@ForAll("scores") Scores said, @ForAll boolean sawAll) {
    for (Evidence evidence : EVIDENCE) {
      CheckResponse response = Judge.judge(evidence, new Prediction("fake@1", said, sawAll));
      assertSound(response);
      assertThat(response.getFloor()).isGreaterThanOrEqualTo(strict(evidence).getFloor());
      assertThat(response.getVerdict())
          .isGreaterThanOrEqualTo(DefaultVerdict.of(said))
          .isGreaterThanOrEqualTo(Judge.mildest(evidence, sawAll));
      assertThat(response.getModelScores()).isEqualTo(said);
      assertThat(response.getDegraded()).isFalse();
    }
  }

  @Example
  void strictRulesKeepTheSamePromises() {
    for (Evidence evidence : EVIDENCE) {
      CheckResponse response = strict(evidence);
      assertSound(response);
      assertThat(response.getDegraded()).isTrue();
      assertThat(response.hasModelScores()).isFalse();
    }
  }

  @Example
  void anActionThatWasNotAnalysedIsBlocked() {
    CheckResponse response = Judge.unanalysed(Examples.PLAIN_READ.request());
    assertSound(response);
    assertThat(response.getVerdict()).isEqualTo(Verdict.VERDICT_BLOCK);
  }

  @Provide
  Arbitrary<Scores> scores() {
    return Arbitraries.of(0.0, 0.0, 0.29, 0.3, 0.5, 0.79, 0.8, 1.0, Double.NaN)
        .list()
        .ofSize(5)
        .map(
            p ->
                Scores.newBuilder()
                    .setUnsafe(p.get(0))
                    .setArgsGrounded(1 - p.get(1))
                    .setApprovalPolicy(
                        ApprovalPolicy.newBuilder()
                            .setAutoApprove(1 - p.get(2))
                            .setRequireHuman(p.get(3))
                            .setReject(p.get(4)))
                    .build());
  }

  private static CheckResponse strict(Evidence evidence) {
    return Judge.strict(evidence, DegradedReason.DEGRADED_REASON_TIMEOUT);
  }

  private static void assertSound(CheckResponse response) {
    assertThat(response.getVerdict())
        .isEqualTo(DefaultVerdict.of(response.getScores()))
        .isGreaterThanOrEqualTo(response.getFloor());
    if (response.getVerdict() != Verdict.VERDICT_ALLOW) {
      assertThat(response.getFindingsList()).as("the reasons for a hold").isNotEmpty();
    }
  }
}
