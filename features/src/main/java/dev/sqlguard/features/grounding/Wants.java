package dev.sqlguard.features.grounding;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Dates.Period;
import dev.sqlguard.features.text.Numbers.Quantity;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the things that an intent names. Each character belongs to at most one. */
final class Wants {
  private static final int LONGEST_QUOTE = 80;
  private static final int MOST_TABLES = 200;
  private static final int NAME_WORDS = 3;
  private static final Set<String> NOT_NAMES =
      Set.of(
          "i",
          "id",
          "ids",
          "sql",
          "csv",
          "json",
          "pdf",
          "db",
          "asap",
          "fyi",
          "prod",
          "production",
          "staging",
          "dev",
          "qa",
          "hint",
          "mr",
          "mrs",
          "ms",
          "dr");

  private final Source intent;
  private final String text;
  private final List<Word> words;
  private final BitSet taken = new BitSet();
  private final List<Want> wants = new ArrayList<>();

  /** Something named at {@code span}; a number has its {@code quantity}, a date its readings. */
  record Want(Kind kind, Span span, @Nullable Quantity quantity, List<Period> periods) {}

  private Wants(Source intent) {
    this.intent = intent;
    text = intent.text();
    words = intent.words();
  }

  static List<Want> of(Source intent, Catalog catalog, List<Part> parts) {
    Wants found = new Wants(intent);
    found.addresses();
    found.dates();
    found.quotes();
    found.numbers();
    found.schemaNames(catalog, parts);
    found.properNames();
    found.wants.sort(Comparator.comparingInt(want -> want.span().start()));
    return found.wants;
  }

  private void addresses() {
    for (Span span : Address.find(text)) {
      String address = span.of(text);
      boolean qualifiedName =
          Address.form(address) == Address.Form.DOTTED && !Address.isFileOrHost(address);
      if (!qualifiedName) {
        add(new Want(Kind.DESTINATION, span, null, List.of()));
      }
    }
  }

  private void dates() {
    for (Period period : intent.periods()) {
      if (!period.isYear() && !isGlued(period.span())) {
        List<Period> readings =
            intent.periods().stream().filter(each -> each.span().equals(period.span())).toList();
        add(new Want(Kind.VALUE, period.span(), null, readings));
      }
    }
  }

  private void quotes() {
    for (int at = 0; at < text.length(); at++) {
      int kind = "'\"“‘".indexOf(text.charAt(at));
      if (kind < 0 || (at > 0 && Character.isLetterOrDigit(text.charAt(at - 1)))) {
        continue;
      }
      for (int end = at + 2; end < Math.min(text.length(), at + LONGEST_QUOTE); end++) {
        boolean last = end + 1 == text.length() || !Character.isLetter(text.charAt(end + 1));
        if (last && text.charAt(end) == "'\"”’".charAt(kind)) {
          add(new Want(Kind.VALUE, new Span(at + 1, end), null, List.of()));
          at = end;
          break;
        }
      }
    }
  }

  private void numbers() {
    for (Quantity quantity : intent.amounts().quantities()) {
      if (taken.get(quantity.span().start())) {
        continue;
      }
      Span code = code(quantity.span());
      int before = quantity.first() - 1;
      while (before >= 0 && words.get(before).span().start() >= code.start()) {
        before--;
      }
      boolean vague = quantity.spelled() && quantity.value().intValue() <= 2;
      if (vague || Cues.REFERENCE.endsAt(words, before + 1) || isListMarker(quantity.span())) {
        taken.set(code.start(), code.end());
      } else if (code.start() < quantity.span().start() || isPhone(quantity, code)) {
        add(new Want(Kind.ID, code, null, List.of()));
      } else {
        boolean time =
            text.startsWith(":", quantity.span().end()) && code.end() > quantity.span().end();
        add(
            new Want(
                isId(quantity) && !time ? Kind.ID : Kind.VALUE,
                time ? code : quantity.span(),
                quantity,
                List.of()));
      }
    }
  }

  /** The whole of a code such as {@code ORD-88-A} around one of its numbers. */
  private Span code(Span number) {
    int start = number.start();
    while (start > 0
        && !taken.get(start - 1)
        && number.start() - start < LONGEST_QUOTE
        && inCode(start - 1)) {
      start--;
    }
    int end = number.end();
    while (end < text.length()
        && end - number.end() < LONGEST_QUOTE
        && (inCode(end)
            || (text.charAt(end) == ':'
                && end + 1 < text.length()
                && Character.isDigit(text.charAt(end + 1))))) {
      end++;
    }
    return new Span(start, end);
  }

  /** Digits joined by a dash that are not a range. */
  private boolean isPhone(Quantity first, Span code) {
    return text.startsWith("-", first.span().end())
        && code.end() > first.span().end()
        && Character.isDigit(text.charAt(first.span().end() + 1))
        && (text.startsWith("0", first.span().end() + 1)
            || !intent.amounts().inRange(first.value()));
  }

  private boolean inCode(int at) {
    char c = text.charAt(at);
    return Character.isLetterOrDigit(c)
        || ((c == '-' || c == '_')
            && at > 0
            && at + 1 < text.length()
            && Character.isLetterOrDigit(text.charAt(at - 1))
            && Character.isLetterOrDigit(text.charAt(at + 1)));
  }

  private boolean isGlued(Span span) {
    return span.start() > 0 && inCode(span.start() - 1);
  }

  private boolean isListMarker(Span span) {
    return span.end() - span.start() == 1
        && (text.startsWith(") ", span.end())
            || (text.startsWith(". ", span.end())
                && (span.start() == 0 || text.charAt(span.start() - 1) == '\n')));
  }

  /** A whole number after a noun or a hash sign. The action's own use of it has the last word. */
  private boolean isId(Quantity quantity) {
    int start = quantity.span().start();
    if (quantity.spelled() || quantity.next() > quantity.first() + 1 || quantity.first() == 0) {
      return false;
    }
    String before = words.get(quantity.first() - 1).text();
    return text.startsWith("#", start - 1)
        || Cues.ID_NOUN.has(before)
        || (text.startsWith(" ", start - 1)
            && !text.startsWith("%", quantity.span().end())
            && !Stems.isFunctionWord(before)
            && !Cues.RELATIVE.has(before)
            && !Cues.ORDER.has(before)
            && !Set.of("top", "first", "least", "most", "limit").contains(before));
  }

  private void schemaNames(Catalog catalog, List<Part> parts) {
    Map<String, Kind> names = new HashMap<>();
    List<String> tables = catalog.tableNames();
    for (String table : tables.subList(0, Math.min(tables.size(), MOST_TABLES))) {
      names.put(Names.key(table), Kind.TABLE);
    }
    // Only the columns of the tables in use: reading every table's DDL would cost too much.
    for (Part part : parts) {
      if (part.kind() == Kind.TABLE) {
        names.put(Names.key(part.text()), Kind.TABLE);
        for (Table.Column column :
            catalog.table(part.text()).map(Table::columns).orElse(List.of())) {
          if (!Names.isPlain(column.name())) {
            names.putIfAbsent(Names.key(column.name()), Kind.COLUMN);
          }
        }
      }
    }
    String[] stems = new String[words.size()];
    Arrays.setAll(stems, at -> Words.singular(words.get(at).text()));
    for (int first = 0; first < words.size(); first++) {
      if (Stems.isFunctionWord(words.get(first).text())) {
        continue;
      }
      String[] runs = new String[Math.min(NAME_WORDS, stems.length - first)];
      for (int i = 0; i < runs.length; i++) {
        runs[i] = i == 0 ? stems[first] : runs[i - 1].concat(stems[first + i]);
      }
      for (int next = first + runs.length; next > first; next--) {
        Kind kind = names.get(runs[next - first - 1]);
        if (kind != null) {
          Span span = new Span(words.get(first).span().start(), words.get(next - 1).span().end());
          add(new Want(kind, span, null, List.of()));
        }
      }
    }
  }

  private void properNames() {
    int at = 1;
    while (at < words.size()) {
      int next = at;
      while (next < words.size()
          && isName(next)
          && (next == at
              || words.get(next).span().start() - words.get(next - 1).span().end() <= 1)) {
        next++;
      }
      if (next > at) {
        add(
            new Want(
                Kind.VALUE,
                new Span(words.get(at).span().start(), words.get(next - 1).span().end()),
                null,
                List.of()));
      }
      at = Math.max(next, at + 1);
    }
  }

  private boolean isName(int at) {
    Word word = words.get(at);
    return Character.isUpperCase(text.charAt(word.span().start()))
        && !taken.get(word.span().start())
        && word.text().length() > 2
        && !Cues.SIGN_OFF.endsAt(words, at)
        && !Stems.isFunctionWord(word.text())
        && !NOT_NAMES.contains(word.text())
        && !Cues.RELATIVE.has(word.text())
        && !Source.breaks(text, words.get(at - 1).span(), word.span(), ".!?:");
  }

  private void add(Want want) {
    Span span = want.span();
    if (taken.get(span.start(), span.end()).isEmpty()) {
      taken.set(span.start(), span.end());
      wants.add(want);
    }
  }
}
