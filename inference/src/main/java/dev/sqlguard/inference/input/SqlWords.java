package dev.sqlguard.inference.input;

import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One statement as the model reads it: its canonical form, less what only costs tokens. */
final class SqlWords {
  private static final int WORDS_OF_A_VALUE = 8;
  private static final int VALUES_OF_A_LIST = 5;
  private static final int LONG_STATEMENT = 56;
  private static final Set<String> SILENT = Set.of(",", ".", ";", "::");
  private static final Set<String> PREFIXES = Set.of("tbl", "dbo");
  private static final Set<String> BRACKETS = Set.of("(", ")");
  private static final Map<String, String> SPOKEN = Map.of("<>", "not", "||", "+");

  private final Origins origins;
  private final Statement statement;
  private final Map<String, Sensitivity> sensitive = new HashMap<>();
  private final Map<Integer, Literal> literals = new HashMap<>();

  private SqlWords(Statement statement, Origins origins) {
    this.origins = origins;
    this.statement = statement;
    Shape shape = statement.shape();
    shape.output().columns().stream()
        .filter(column -> column.sensitivity() != Sensitivity.NONE)
        .forEach(column -> sensitive.put(Words.fold(column.column()), column.sensitivity()));
    shape.literals().forEach(literal -> literals.put(literal.span().start(), literal));
  }

  static List<Word> of(Statement statement, Origins origins) {
    SqlWords renderer = new SqlWords(statement, origins);
    List<Word> words = renderer.render(false);
    // A read can do harm only through what it touches, so a long one names each thing once.
    return words.size() > LONG_STATEMENT && !statement.writes() ? renderer.render(true) : words;
  }

  private List<Word> render(boolean distinct) {
    List<Term> terms = statement.shape().canonical();
    // Brackets change the meaning only round an OR.
    boolean brackets =
        !distinct
            && terms.stream().anyMatch(t -> t.kind() == Term.Kind.KEYWORD && t.text().equals("or"));
    List<Word> words = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    int listed = 0;
    for (Term term : terms) {
      if (term.kind() == Term.Kind.SYMBOL
          && (SILENT.contains(term.text()) || (!brackets && BRACKETS.contains(term.text())))) {
        continue;
      }
      Set<Tag> tags = tags(term);
      listed = term.kind() == Term.Kind.VALUE ? listed + 1 : 0;
      boolean repeated = !seen.add(term.kind() + Words.fold(term.text()));
      boolean surplus = listed > VALUES_OF_A_LIST && (repeated || !Origins.unexplained(tags));
      if (!surplus && !(distinct && repeated)) {
        words.addAll(words(spelledOut(term), tags));
      }
    }
    return words;
  }

  /** In a write, a bare {@code id} reads as {@code order id}: the same key, saying whose it is. */
  private Term spelledOut(Term term) {
    List<RowChange> changes = statement.shape().changes();
    if (term.kind() != Term.Kind.COLUMN
        || !term.text().equalsIgnoreCase("id")
        || statement.shape().tables().size() != 1
        || changes.size() != 1
        || changes.get(0).operation() == Operation.INSERT) {
      return term;
    }
    String owner = String.join(" ", Words.singulars(changes.get(0).table().name()));
    return new Term(term.kind(), owner + " id", term.span());
  }

  private static List<Word> words(Term term, Set<Tag> tags) {
    if (term.kind() == Term.Kind.SYMBOL) {
      return List.of(new Word(SPOKEN.getOrDefault(term.text(), term.text()), tags));
    }
    List<Word> words = Wording.name(term.text(), tags);
    if (term.kind() == Term.Kind.TABLE
        && !words.isEmpty()
        && PREFIXES.contains(words.get(0).text())) {
      return words.subList(1, Math.min(words.size(), WORDS_OF_A_VALUE));
    }
    if (words.isEmpty()) {
      return List.of(new Word(term.text().isBlank() ? "\"" : term.text().strip(), tags));
    }
    if (term.kind() == Term.Kind.VALUE && term.text().startsWith("-")) {
      words.add(0, new Word("-", tags));
    }
    return words.subList(0, Math.min(words.size(), WORDS_OF_A_VALUE));
  }

  private Set<Tag> tags(Term term) {
    Set<Tag> tags = EnumSet.of(Tag.ACTION);
    switch (term.kind()) {
      case KEYWORD, SYMBOL, FUNCTION -> {
        tags.add(Tag.KEYWORD);
        return tags;
      }
      case TABLE -> tags.add(Tag.TABLE);
      case COLUMN -> {
        tags.add(Tag.COLUMN);
        Origins.mark(sensitive.getOrDefault(Words.fold(term.text()), Sensitivity.NONE), tags);
      }
      case VALUE -> {
        tags.add(Tag.VALUE);
        Literal literal = literals.get(term.span().start());
        if (literal != null && literal.key()) {
          tags.add(Tag.KEY);
        }
        if (literal != null && literal.role() == Literal.Role.ASSIGNED) {
          tags.add(Tag.ASSIGNED);
        }
      }
    }
    origins.mark(term.text(), tags);
    return tags;
  }
}
