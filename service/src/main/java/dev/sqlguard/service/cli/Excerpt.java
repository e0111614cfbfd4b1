package dev.sqlguard.service.cli;

import dev.sqlguard.v1.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Lays out an argument's text, with carets under the parts that findings point at. */
final class Excerpt {
  private static final int WIDTH = 96;
  private static final int UNMARKED_ROWS = 6;
  private static final int MOST_ROWS = 24;

  /** One printed line, and the carets to go under it, if any. */
  record Row(String text, String carets) {}

  private Excerpt() {}

  static List<Row> of(String text, List<Span> spans) {
    BitSet marked = new BitSet();
    int[] points = text.codePoints().toArray();
    for (Span span : spans) {
      int end = Math.max(0, Math.min(span.getEnd(), points.length));
      marked.set(Math.max(0, Math.min(span.getStart(), end)), end);
    }
    List<Row> rows = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    StringBuilder carets = new StringBuilder();
    for (int i = 0; i < points.length; i++) {
      int c = points[i];
      boolean endsLine = c == '\n';
      if (!endsLine && !(c == '\r' && i + 1 < points.length && points[i + 1] == '\n')) {
        String shown = c == '\t' ? "  " : Terminal.escape(c);
        line.append(shown);
        carets.append((marked.get(i) ? "^" : " ").repeat(columns(c, shown)));
      }
      boolean full = carets.length() >= (c == ' ' ? WIDTH - 16 : WIDTH);
      if (endsLine || full || i == points.length - 1) {
        rows.add(new Row(line.toString().stripTrailing(), carets.toString().stripTrailing()));
        line.setLength(0);
        carets.setLength(0);
      }
    }
    return shorten(rows);
  }

  /** Keeps the start and the marked rows, and says how much lies between. */
  private static List<Row> shorten(List<Row> rows) {
    if (rows.size() <= 2 * UNMARKED_ROWS) {
      return rows;
    }
    List<Row> kept = new ArrayList<>();
    int skipped = 0;
    for (Row row : rows) {
      if (kept.size() < (row.carets().isEmpty() ? UNMARKED_ROWS : MOST_ROWS)) {
        noteGap(kept, skipped);
        skipped = 0;
        kept.add(row);
      } else {
        skipped++;
      }
    }
    noteGap(kept, skipped);
    return kept;
  }

  private static void noteGap(List<Row> kept, int skipped) {
    if (skipped > 0) {
      kept.add(new Row("[" + skipped + (skipped == 1 ? " line" : " lines") + " not shown]", ""));
    }
  }

  private static int columns(int c, String shown) {
    if (shown.codePointCount(0, shown.length()) > 1) {
      return shown.length();
    }
    if (Character.getType(c) == Character.NON_SPACING_MARK) {
      return 0;
    }
    // East Asian scripts, full-width forms and emoji.
    boolean wide =
        (c >= 0x2E80 && c <= 0xD7A3)
            || (c >= 0xFF01 && c <= 0xFF60)
            || (c >= 0x1F300 && c <= 0x3FFFD);
    return wide ? 2 : 1;
  }
}
