package dev.sqlguard.service.cli;

import java.util.Locale;

/** What the output streams can show, and how to show untrusted text on them. */
public final class Terminal {
  private Terminal() {}

  // Java 17 cannot tell of each stream whether it is a terminal, so the launcher says.
  static boolean errIsTerminal() {
    return Boolean.getBoolean("sqlguard.terminal.err") && !"dumb".equals(System.getenv("TERM"));
  }

  /** Whether standard output is a terminal whose user has not turned colour off. */
  public static boolean colour() {
    return Boolean.getBoolean("sqlguard.terminal.out")
        && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
        && !"dumb".equals(System.getenv("TERM"));
  }

  /** Spells out the characters that could move the cursor, hide text or reorder it. */
  public static String escape(String text) {
    StringBuilder shown = new StringBuilder();
    text.codePoints().forEach(c -> shown.append(escape(c)));
    return shown.toString();
  }

  static String escape(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format(Locale.ROOT, "\\u{%04X}", c);
          };
      default -> Character.toString(c);
    };
  }
}
