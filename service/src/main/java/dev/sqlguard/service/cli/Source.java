package dev.sqlguard.service.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/** Text that can be read again from the last mark, and that knows its line. */
final class Source {
  static final int END = -1;

  private final PushbackInputStream bytes;
  private final StringBuilder held = new StringBuilder();
  private final char[] chunk = new char[8192];
  private @Nullable Reader in;
  private int mark;
  private int position;
  private long markedLine = 1;
  private boolean ended;

  Source(InputStream bytes) {
    this.bytes = new PushbackInputStream(bytes);
  }

  /**
   * Windows PowerShell saves UTF-16, whose byte order mark starts with a byte that UTF-8 never has.
   */
  private Reader reader() throws IOException {
    if (in == null) {
      int first = bytes.read();
      if (first != END) {
        bytes.unread(first);
      }
      Charset charset = first == 0xFF || first == 0xFE ? UTF_16 : UTF_8;
      // A bad byte becomes half a surrogate pair, which fails the one request that holds it.
      in =
          new InputStreamReader(
              bytes,
              charset
                  .newDecoder()
                  .onMalformedInput(CodingErrorAction.REPLACE)
                  .replaceWith("\uDC00"));
    }
    return in;
  }

  int peek() throws IOException {
    if (position == held.length() && !ended) {
      held.delete(0, mark);
      position -= mark;
      mark = 0;
      int count = reader().read(chunk);
      ended = count < 0;
      held.append(chunk, 0, Math.max(0, count));
    }
    return peekHeld();
  }

  /** The next character if it has arrived already; never waits. */
  int peekHeld() {
    return position < held.length() ? held.charAt(position) : END;
  }

  /** Takes one character, keeping it for {@link #rewind}. */
  int take() throws IOException {
    int next = peek();
    position += next == END ? 0 : 1;
    return next;
  }

  /** Takes one character for good, with all before it. */
  int drop() throws IOException {
    int next = take();
    mark();
    return next;
  }

  void mark() {
    for (; mark < position; mark++) {
      markedLine += held.charAt(mark) == '\n' ? 1 : 0;
    }
  }

  void rewind() {
    position = mark;
  }

  void giveBack(int count) {
    position -= count;
  }

  /** The line of the mark. */
  long line() {
    return markedLine;
  }

  /** A view that never reads past a line's end at once, and so never waits for input needlessly. */
  Reader view(boolean oneLine, int mostChars) {
    return new Reader() {
      private boolean lineEnded;

      @Override
      public int read(char[] into, int offset, int length) throws IOException {
        if ((oneLine && lineEnded) || peek() == END) {
          return END;
        }
        if (position - mark > mostChars) {
          throw new TooLong();
        }
        int count = 0;
        lineEnded = false;
        while (count < length && position < held.length() && !lineEnded) {
          char next = held.charAt(position++);
          into[offset + count++] = next;
          lineEnded = next == '\n';
        }
        return count;
      }

      @Override
      public void close() {}
    };
  }

  /** A view was read past its limit. */
  static final class TooLong extends IOException {
    private static final long serialVersionUID = 1L;
  }
}
