package dev.sqlguard.service.cli;

/** A terminal's colours. */
enum Ink {
  BOLD("1"),
  FAINT("2"),
  GREEN("1;32"),
  YELLOW("1;33"),
  RED("1;31");

  private final String code;

  Ink(String code) {
    this.code = code;
  }

  String on(String text, boolean colour) {
    return colour ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}
