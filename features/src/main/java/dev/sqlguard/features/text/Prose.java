package dev.sqlguard.features.text;

import com.google.common.base.Suppliers;
import dev.sqlguard.features.text.Words.Word;
import java.util.List;
import java.util.function.Supplier;

/** A text with its words, so that all who read it share one split and one index. */
public final class Prose {
  private final String text;
  private final List<Word> words;
  private final Supplier<Vocabulary> vocabulary;

  public Prose(String text) {
    this.text = text;
    words = List.copyOf(Words.split(text));
    vocabulary = Suppliers.memoize(() -> new Vocabulary(text, words));
  }

  public String text() {
    return text;
  }

  public List<Word> words() {
    return words;
  }

  public Vocabulary vocabulary() {
    return vocabulary.get();
  }
}
