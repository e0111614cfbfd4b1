package dev.sqlguard.features.doubt;

import dev.sqlguard.features.constraint.Ruling;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.List;

/** Every constraint is proved kept, or speaks only of changes while the action only reads. */
final class OpenConstraints implements Doubt {
  @Override
  public void raise(Subject subject, Reasons reasons) {
    reasons.addFirst(
        Reason.OPEN_CONSTRAINT,
        subject.evidence().rulings().stream()
            .filter(
                ruling ->
                    ruling.status() == Ruling.Status.UNDECIDED
                        || (ruling.status() == Ruling.Status.UNCOMPILED
                            && !(subject.onlyReads() && onlyAboutChanges(ruling))))
            .map(Ruling::constraint)
            .toList());
  }

  private static boolean onlyAboutChanges(Ruling ruling) {
    List<Word> words = Words.split(ruling.constraint());
    return Saying.CHANGING.in(words) && !Saying.READING.in(words);
  }
}
