package dev.sqlguard.service.guard;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.Prediction;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.DegradedReason;

/** What came of asking the model. */
sealed interface Opinion {
  Opinion NO_MODEL = new Missing(DegradedReason.DEGRADED_REASON_NO_MODEL);
  Opinion TIMEOUT = new Missing(DegradedReason.DEGRADED_REASON_TIMEOUT);
  Opinion MODEL_ERROR = new Missing(DegradedReason.DEGRADED_REASON_MODEL_ERROR);
  Opinion BREAKER_OPEN = new Missing(DegradedReason.DEGRADED_REASON_BREAKER_OPEN);
  Opinion OVERLOADED = new Missing(DegradedReason.DEGRADED_REASON_OVERLOADED);

  CheckResponse judge(Evidence evidence, Policy policy);

  /** The model answered. */
  record Given(Prediction prediction) implements Opinion {
    @Override
    public CheckResponse judge(Evidence evidence, Policy policy) {
      return policy.judge(evidence, prediction);
    }
  }

  /** Strict rules must answer. */
  record Missing(DegradedReason reason) implements Opinion {
    @Override
    public CheckResponse judge(Evidence evidence, Policy policy) {
      return policy.strict(evidence, reason);
    }
  }
}
