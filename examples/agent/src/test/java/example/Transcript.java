package example;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;

/** A screen in memory. */
final class Transcript {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  final Screen screen;

  Transcript(String typed) {
    BufferedReader in = new BufferedReader(new StringReader(typed));
    screen = new Screen(in, new PrintWriter(out), new PrintWriter(err));
  }

  List<String> lines() {
    return out.toString().lines().toList();
  }

  String log() {
    return err.toString();
  }

  void clear() {
    out.getBuffer().setLength(0);
  }

  @Override
  public String toString() {
    return out + log();
  }
}
