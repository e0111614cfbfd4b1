package dev.sqlguard.service.eval;

import com.google.common.html.HtmlEscapers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Arrays;
import java.util.Locale;

/** HTML or SVG under construction. Every string put into a template is escaped. */
final class Markup {
  private final StringBuilder text = new StringBuilder();

  /** Appends a template. Its values may be strings, numbers or other markup. */
  @CanIgnoreReturnValue
  @FormatMethod
  Markup add(String template, Object... values) {
    Object[] safe =
        Arrays.stream(values)
            .map(
                value -> value instanceof Markup || value instanceof Number ? value : escape(value))
            .toArray();
    text.append(String.format(Locale.ROOT, template, safe)).append('\n');
    return this;
  }

  /** Characters that could hide or reorder text are spelled out. */
  private static String escape(Object value) {
    StringBuilder shown = new StringBuilder();
    for (int c : value.toString().codePoints().toArray()) {
      int type = Character.getType(c);
      boolean hidden =
          type == Character.CONTROL || type == Character.FORMAT || type == Character.SURROGATE;
      if (hidden && c != '\n' && c != '\r' && c != '\t') {
        shown.append(String.format(Locale.ROOT, "\\u{%04X}", c));
      } else {
        shown.appendCodePoint(c);
      }
    }
    return HtmlEscapers.htmlEscaper().escape(shown.toString());
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
