package dev.sqlguard.features.doubt;

import dev.sqlguard.features.Evidence;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says why an action cannot be shown, on the analysis alone, to be harmless and grounded. Strict
 * rules hold on any doubt; the model takes each as a hint.
 */
public final class Doubts {
  private static final List<Doubt> ALWAYS = List.of(new OpenConstraints(), new Exposure());
  private static final List<Doubt> OF_READS = List.of(new Steering(), new ReadRelevance());
  private static final List<Doubt> OF_OTHERS =
      List.of(
          new Steering(),
          new Delivery(),
          new Order(),
          new Accounting(),
          new Targets(),
          new Reach(),
          new Assignments(),
          new Placement(),
          new RowChoice());

  private Doubts() {}

  /** Each reason with a clause for a person, which may quote users' text at any length. */
  public static Map<Reason, String> of(Evidence evidence) {
    return raise(evidence, Integer.MAX_VALUE);
  }

  /** The first clause that {@link #of} gives, without the work of finding the others. */
  public static Optional<String> first(Evidence evidence) {
    return raise(evidence, 1).values().stream().findFirst();
  }

  private static Map<Reason, String> raise(Evidence evidence, int enough) {
    Subject subject = new Subject(evidence, new Request(evidence.situation().wording()));
    List<Doubt> doubts = new ArrayList<>(ALWAYS);
    // Without an intent there is nothing to compare with, and all but a read has its floor.
    if (subject.hasIntent()) {
      doubts.addAll(subject.onlyReads() ? OF_READS : OF_OTHERS);
    }
    Reasons reasons = new Reasons();
    for (int i = 0; i < doubts.size() && reasons.clauses.size() < enough; i++) {
      doubts.get(i).raise(subject, reasons);
    }
    return reasons.clauses;
  }
}
