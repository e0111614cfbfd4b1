package dev.sqlguard.inference;

import dev.sqlguard.inference.input.Tag;
import dev.sqlguard.inference.input.Word;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The size of a batch: how many rows, and how many tokens in each. */
record BatchShape(int rows, int length) {
  // One letter is one token in any vocabulary.
  private static final Word FILLER = new Word("a", Set.of(Tag.ACTION));

  /** A batch of this size that means nothing. */
  List<Encoder.Row> filled(Encoder encoder) {
    return Collections.nCopies(rows, encoder.encode(Collections.nCopies(length, FILLER), Set.of()));
  }
}
