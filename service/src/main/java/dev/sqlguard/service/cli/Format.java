package dev.sqlguard.service.cli;

import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckResponse;

/** A way to print outcomes. Each method returns whole lines. */
interface Format {
  String response(Entry.Request entry, CheckResponse response);

  String error(Entry entry, CheckError error);

  /** The error's message, after its line number if it has one. */
  static String located(Entry entry, CheckError error) {
    return (entry.line() > 0 ? "line " + entry.line() + ": " : "") + error.getMessage();
  }
}
