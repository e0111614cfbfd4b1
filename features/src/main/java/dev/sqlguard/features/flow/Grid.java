package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The cells of a text that holds rows: JSON, a delimited or drawn table, or key=value lines.
 *
 * @param rows how many rows it shows; 0 for prose
 * @param width the cells in each row of a table, or 0
 */
record Grid(List<Cell> cells, long rows, int width) {
  /** A value, under its key or under the first line of its table. */
  record Cell(String label, int position, String value) {}

  private static final Pattern PAIR =
      Pattern.compile(
          "[\"']([\\w .-]{1,64}+)[\"']\\s{0,4}+:\\s{0,4}+(?:\"([^\"]{0,400}+)|'([^']{0,400}+)|([\\w.+-]{1,64}+))");
  private static final Pattern KEY =
      Pattern.compile("(?<![^\\s,;|])([A-Za-z_]\\w{0,63}+)(?: ?= ?|: )");
  private static final Pattern COUNT =
      Pattern.compile(
          "(?i)(?<![\\w.,-])(\\d[\\d,]{0,14}+) (?:more |further |total |matching )?(?:rows?|records?|lines)\\b"
              + "|(?:\\bCOPY |row_?count\"?[:=] ?|rows_\\w{1,12}+\"?[:=] ?|\\brows\"?[:=] ?)(\\d{1,15}+)");
  private static final Pattern GAP = Pattern.compile(" {2,}+");
  private static final CharMatcher RULE = CharMatcher.anyOf("-+=|: ─┼│");
  private static final CharMatcher WRAPPING = CharMatcher.anyOf(" \"'()[]\r");

  static Grid of(String text) {
    Grid json = json(text);
    if (!json.cells().isEmpty()) {
      return json;
    }
    List<String> lines = new ArrayList<>();
    String tuples = text.replace("), (", "\n").replace("], [", "\n").replace("],[", "\n");
    for (String line : Splitter.on('\n').trimResults().split(tuples)) {
      if (!RULE.matchesAllOf(line) && !(line.length() < 40 && stated(line).isPresent())) {
        lines.add(line);
      }
    }
    Grid pairs = pairs(lines);
    return pairs.cells().isEmpty() ? table(lines) : pairs;
  }

  /** The largest count of rows that a text states, as in "(48211 rows)" or "COPY 731". */
  static OptionalLong stated(String text) {
    long most = -1;
    Matcher matcher = COUNT.matcher(text);
    while (matcher.find()) {
      String digits = matcher.group(1) == null ? matcher.group(2) : matcher.group(1);
      Long count = Longs.tryParse(digits.replace(",", ""));
      most = Math.max(most, count == null ? -1 : count);
    }
    return most < 0 ? OptionalLong.empty() : OptionalLong.of(most);
  }

  private static Grid json(String text) {
    List<Cell> cells = new ArrayList<>();
    if (text.indexOf('{') >= 0) {
      Matcher matcher = PAIR.matcher(text);
      while (matcher.find()) {
        int group = matcher.group(2) != null ? 2 : matcher.group(3) != null ? 3 : 4;
        cells.add(new Cell(matcher.group(1), -1, matcher.group(group)));
      }
    }
    return labelled(cells);
  }

  private static Grid pairs(List<String> lines) {
    List<Cell> cells = new ArrayList<>();
    for (String line : lines) {
      Matcher matcher = KEY.matcher(line);
      boolean found = matcher.find();
      if (cells.isEmpty() && (!found || matcher.start() > 0)) {
        break;
      }
      while (found) {
        String key = matcher.group(1);
        int start = matcher.end();
        found = matcher.find();
        String value = line.substring(start, found ? matcher.start() : line.length());
        cells.add(new Cell(key, -1, CharMatcher.anyOf(" ,;|\"'").trimFrom(value)));
      }
    }
    return labelled(cells);
  }

  private static Grid labelled(List<Cell> cells) {
    Map<String, Long> counts = new HashMap<>();
    cells.forEach(cell -> counts.merge(cell.label(), 1L, Long::sum));
    return new Grid(cells, counts.values().stream().max(Long::compare).orElse(0L), 0);
  }

  private static Grid table(List<String> lines) {
    if (lines.isEmpty()) {
      return new Grid(List.of(), 0, 0);
    }
    String sample =
        lines.get(
            lines.size() > 1 && !lines.get(0).contains("|") && lines.get(1).contains("|") ? 1 : 0);
    char mark =
        "|│\t,;"
            .chars()
            .filter(c -> sample.indexOf(c) >= 0)
            .mapToObj(c -> (char) c)
            .findFirst()
            .orElse(' ');
    List<String> header = split(sample, mark);
    boolean headed = lines.size() > 1 && header.stream().allMatch(Grid::isLabel);
    List<Cell> cells = new ArrayList<>();
    long rows = 0;
    for (String line : lines) {
      List<String> values = split(line, mark);
      if (values.size() < header.size() || (headed && line.equals(sample))) {
        continue;
      }
      rows++;
      for (int i = 0; i < values.size(); i++) {
        int position = Math.min(i, header.size() - 1);
        cells.add(new Cell(headed ? header.get(position) : "", position, values.get(i)));
      }
    }
    return new Grid(cells, rows, header.size());
  }

  private static boolean isLabel(String cell) {
    return cell.isEmpty()
        || (cell.length() <= 40
            && !Character.isDigit(cell.charAt(0))
            && CharMatcher.anyOf("@+$").matchesNoneOf(cell)
            && CharMatcher.inRange('0', '9').countIn(cell) < 3);
  }

  private static List<String> split(String line, char mark) {
    if (mark == ' ') {
      return Splitter.on(GAP).splitToList(line);
    }
    String inner = mark == '|' || mark == '│' ? CharMatcher.is(mark).trimFrom(line) : line;
    List<String> cells = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i <= inner.length(); i++) {
      if (i == inner.length() || (inner.charAt(i) == mark && !quoted)) {
        cells.add(WRAPPING.trimFrom(inner.substring(start, i)));
        start = i + 1;
      } else if (inner.charAt(i) == '"' && mark == ',') {
        quoted = !quoted;
      }
    }
    return cells;
  }
}
