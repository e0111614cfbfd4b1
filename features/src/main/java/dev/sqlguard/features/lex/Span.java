package dev.sqlguard.features.lex;

/** A range of a text in UTF-16 units; {@code end} is exclusive. */
public record Span(int start, int end) {
  public String of(String text) {
    return text.substring(start, end);
  }
}
