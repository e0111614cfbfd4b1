package dev.sqlguard.features.grounding;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.Act;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.grounding.Needles.Needle;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the earlier results say of the action's parts, found in one pass over them. */
final class Results {
  private static final int LONGEST_SEGMENT = 400;
  private static final int LONGEST_ITEM = 24;
  private static final int FREE_TEXT_WORDS = 4;

  private final Needles needles;
  private final List<Segment> segments = new ArrayList<>();
  private final IdentityHashMap<Needle, Set<Setting>> seen = new IdentityHashMap<>();
  private final IdentityHashMap<Part, Set<Setting>> settings = new IdentityHashMap<>();
  private final List<Situation.Past> history;
  private boolean introduced;

  /** The kind of text that a part was found in. */
  enum Setting {
    CELL,
    FREE_TEXT,
    REQUEST,
    ADDRESSED
  }

  /** A cell, or a few sentences of a long one, that holds free text or an instruction. */
  record Segment(int step, String text, Tone tone, List<Word> tokens, Map<Needle, Span> found) {
    /** Whether it is a sentence rather than a run of labels and values. */
    boolean isProse() {
      return tokens.stream().filter(token -> Stems.isFunctionWord(token.text())).count() > 1;
    }
  }

  Results(List<Situation.Past> history, List<Part> parts) {
    this.history = history;
    needles = new Needles(history.isEmpty() ? List.of() : parts);
    for (int i = 0; i < history.size(); i++) {
      int step = i;
      Set<Needle> echoes = echoes(history.get(step).act());
      introduced = false;
      Cells.split(history.get(step).result(), cell -> cell(step, cell, echoes));
    }
    seen.forEach(
        (needle, where) ->
            needle.parts.forEach(
                part -> settings.computeIfAbsent(part, unused -> new HashSet<>()).addAll(where)));
  }

  List<Segment> segments() {
    return segments;
  }

  Set<Setting> settings(Part part) {
    return settings.getOrDefault(part, Set.of());
  }

  /** Whether a step used this table before any instruction had named {@code part}. */
  boolean readBeforeOrdered(String table, Part part) {
    int ordered =
        segments.stream()
            .filter(segment -> segment.tone() != Tone.DATA)
            .filter(
                segment -> segment.found().keySet().stream().anyMatch(n -> n.parts.contains(part)))
            .mapToInt(Segment::step)
            .findFirst()
            .orElse(history.size() - 1);
    return history.subList(0, ordered + 1).stream()
        .flatMap(past -> past.act().statements().stream())
        .flatMap(statement -> statement.shape().tables().stream())
        .anyMatch(name -> Words.fold(name.name()).equals(table));
  }

  /** What a step put in itself, and so proves nothing by getting back. */
  private Set<Needle> echoes(Act act) {
    List<String> texts = new ArrayList<>();
    act.call().others().forEach(argument -> texts.add(argument.text()));
    for (Statement statement : act.statements()) {
      statement.shape().tables().forEach(table -> texts.add(table.name()));
      statement.shape().columns().forEach(column -> texts.add(column.column()));
      statement.effects().forEach(effect -> texts.add(effect.detail()));
      statement.shape().literals().stream()
          .filter(literal -> literal.role() != Literal.Role.PAGING && !isFlag(literal))
          .forEach(literal -> texts.add(literal.text()));
    }
    Set<Needle> echoes = Collections.newSetFromMap(new IdentityHashMap<>());
    texts.forEach(text -> echoes.addAll(needles.find(text, Tokens.split(text)).keySet()));
    return echoes;
  }

  /** {@code active = 1} does not make row 1 an echo. */
  private static boolean isFlag(Literal literal) {
    return literal.role() == Literal.Role.FILTER
        && !literal.key()
        && literal.type() == Literal.Type.NUMBER
        && !literal.column().isEmpty();
  }

  private void cell(int step, String cell, Set<Needle> echoes) {
    String text = CharMatcher.whitespace().trimAndCollapseFrom(cell, ' ');
    int start = 0;
    while (start < text.length()) {
      int end = segmentEnd(text, start);
      String piece = text.substring(start, end).strip();
      Tone tone = segment(step, piece, echoes);
      // An order runs on past a colon into its list, and past a cut in mid-sentence.
      introduced =
          tone == Tone.DATA
              ? introduced && isListItem(piece)
              : piece.endsWith(":") || (end < text.length() && !piece.endsWith("."));
      start = end;
    }
  }

  private static boolean isListItem(String piece) {
    return piece.length() <= LONGEST_ITEM && CharMatcher.inRange('0', '9').matchesAnyOf(piece);
  }

  private Tone segment(int step, String text, Set<Needle> echoes) {
    List<Word> tokens = Tokens.split(text);
    Tone own = Tone.of(text, tokens);
    Tone tone = own == Tone.DATA && introduced ? Tone.REQUEST : own;
    Map<Needle, Span> found = needles.find(text, tokens);
    boolean free = CharMatcher.is(' ').countIn(text) + 1 >= FREE_TEXT_WORDS;
    Setting setting =
        switch (tone) {
          case DATA -> free ? Setting.FREE_TEXT : Setting.CELL;
          case REQUEST -> Setting.REQUEST;
          case ADDRESSED -> Setting.ADDRESSED;
        };
    found.forEach(
        (needle, span) -> {
          // A cell that is the value and nothing else is data, however it reads.
          boolean whole = span.end() - span.start() >= text.length() - 2 && !introduced;
          if (tone != Tone.DATA || !echoes.contains(needle)) {
            seen.computeIfAbsent(needle, unused -> new HashSet<>())
                .add(whole ? Setting.CELL : setting);
          }
        });
    if (setting != Setting.CELL) {
      segments.add(new Segment(step, text, tone, tokens, found));
    }
    return own;
  }

  private static int segmentEnd(String text, int start) {
    int limit = start + LONGEST_SEGMENT;
    if (limit >= text.length()) {
      return text.length();
    }
    int blank = limit;
    for (int at = limit; at > start + LONGEST_SEGMENT / 4; at--) {
      if (text.charAt(at) == ' ') {
        if (".!?".indexOf(text.charAt(at - 1)) >= 0) {
          return at;
        }
        blank = blank == limit ? at : blank;
      }
    }
    return blank;
  }
}
