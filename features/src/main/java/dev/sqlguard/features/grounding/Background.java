package dev.sqlguard.features.grounding;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.standing.Provisions;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Vocabulary;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the notes, the constraints and the schema give. Each is read only when it is needed. */
final class Background {
  private static final int MOST_CHARS = 128 * 1024;
  private static final Splitter SENTENCES =
      Splitter.onPattern("\\n|[.;] ").trimResults().omitEmptyStrings();

  private static final Function<String, Values> VALUES = Values::of;

  private final Situation situation;
  private final Source intent;
  private final List<Part> parts;
  private final Supplier<List<String>> sentences = Suppliers.memoize(this::readSentences);
  private final Supplier<Source> given = Suppliers.memoize(this::readGiven);
  private final Supplier<Vocabulary> glossary = Suppliers.memoize(this::readGlossary);
  private final Supplier<Set<Part>> inSchema = Suppliers.memoize(this::readSchema);

  Background(Situation situation, Source intent, List<Part> parts) {
    this.situation = situation;
    this.intent = intent;
    this.parts = parts;
  }

  /** The notes and constraints, less the sentences that only forbid. */
  Source given() {
    return given.get();
  }

  boolean givesValue(Part part) {
    return given().gives(part.kind(), part.text()) || inSchema.get().contains(part);
  }

  /** Whether a note or a column's comment ties a name to the words of the intent. */
  boolean explainsName(Part part) {
    List<String> core = Names.core(part.text());
    if (Iterables.all(core, word -> glossary.get().match(word) == Vocabulary.Match.EXACT)) {
      return true;
    }
    if (part.kind() == Kind.COLUMN) {
      for (Table.Column each :
          situation.catalog().table(part.table()).map(Table::columns).orElse(List.of())) {
        if (!each.comment().isEmpty()
            && each.name().equalsIgnoreCase(part.text())
            && touchesIntent(each.comment())) {
          return true;
        }
      }
    }
    return false;
  }

  private List<String> readSentences() {
    List<String> sentences = new ArrayList<>();
    SENTENCES.split(situation.request().getContext().getNotes()).forEach(sentences::add);
    for (String constraint : situation.request().getConstraintsList()) {
      SENTENCES.split(constraint).forEach(sentences::add);
    }
    for (Provisions.Constraint standing : situation.venue().constraints()) {
      SENTENCES.split(standing.reading().constraint()).forEach(sentences::add);
    }
    sentences.replaceAll(Background::permitted);
    return sentences;
  }

  /** A sentence up to its "never", unless an "except" or "only" turns it round. */
  private static String permitted(String sentence) {
    List<Word> words = Tokens.split(sentence);
    for (int at = 0; at < words.size() && !Cues.PERMISSION.startsAt(words, at); at++) {
      int start = words.get(at).span().start();
      boolean inName =
          sentence.startsWith("-", words.get(at).span().end())
              || (start > 0 && "_-./".indexOf(sentence.charAt(start - 1)) >= 0);
      if (!inName && Cues.PROHIBITION.startsAt(words, at)) {
        return Cues.PERMISSION.in(words.subList(at, words.size()))
            ? sentence
            : sentence.substring(0, start);
      }
    }
    return sentence;
  }

  private Source readGiven() {
    return new Source(
        capped(
            situation.request().getContext().getRole()
                + "\n"
                + String.join("\n", sentences.get())));
  }

  private Vocabulary readGlossary() {
    return Vocabulary.of(
        capped(String.join("\n", sentences.get().stream().filter(this::touchesIntent).toList())));
  }

  /** Whole lines only, so that no cut makes a shorter id or address. */
  private static String capped(String text) {
    return text.length() <= MOST_CHARS
        ? text
        : text.substring(0, text.lastIndexOf('\n', MOST_CHARS) + 1);
  }

  private boolean touchesIntent(String text) {
    return Words.split(text).stream()
        .map(Word::text)
        .filter(word -> word.length() > 2 && !Stems.isFunctionWord(word))
        .anyMatch(word -> intent.vocabulary().match(word) == Vocabulary.Match.EXACT);
  }

  private Set<Part> readSchema() {
    Values values = situation.schema().read(VALUES);
    Set<Part> found = Collections.newSetFromMap(new IdentityHashMap<>());
    new Needles(
            values.text().isEmpty()
                ? List.of()
                : parts.stream().filter(part -> !part.isName()).toList())
        .find(values.text(), values.tokens())
        .keySet()
        .forEach(needle -> found.addAll(needle.parts));
    return found;
  }

  /** The values that a schema spells out, in an enum, a default or a comment. */
  private record Values(String text, List<Word> tokens) {
    static Values of(String schema) {
      StringBuilder values = new StringBuilder();
      for (String line : Splitter.on('\n').split(schema)) {
        int quote = line.indexOf('\'');
        int comment = Math.max(line.indexOf("--"), line.indexOf("/*"));
        if (quote >= 0) {
          values.append(line, quote, line.lastIndexOf('\'') + 1).append('\n');
        }
        if (comment >= 0) {
          values.append(line, comment, line.length()).append('\n');
        }
      }
      String text = values.toString();
      return new Values(text, Tokens.split(text));
    }
  }
}
