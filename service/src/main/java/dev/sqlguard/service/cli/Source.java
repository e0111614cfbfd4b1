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
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Text that can be read again from the last mark, and that knows its line. */
final class Source {
  static final int END = -1;
  private static final int CHUNK_CHARS = 8192;

  private final PushbackInputStream bytes;
  private char[] held = new char[2 * CHUNK_CHARS];
  private int size;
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
    if (position == size && !ended) {
      makeRoom();
      int count = reader().read(held, size, CHUNK_CHARS);
      ended = count < 0;
      size += Math.max(0, count);
    }
    return peekHeld();
  }

  private void makeRoom() {
    if (mark > 0) {
      System.arraycopy(held, mark, held, 0, size - mark);
      size -= mark;
      position -= mark;
      mark = 0;
    }
    if (held.length - size < CHUNK_CHARS) {
      held = Arrays.copyOf(held, 2 * held.length);
    }
  }

  /** The next character if it has arrived already; never waits. */
  int peekHeld() {
    return position < size ? held[position] : END;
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
    for (int at = lineEnd(mark, position); at < position; at = lineEnd(at + 1, position)) {
      markedLine++;
    }
    mark = position;
  }

  /** The first line feed between two positions, or {@code to}. */
  private int lineEnd(int from, int to) {
    char[] chars = held;
    int at = from;
    while (at < to && chars[at] != '\n') {
      at++;
    }
    return at;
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
        int limit = Math.min(size, position + length);
        int end = lineEnd(position, limit);
        lineEnded = end < limit;
        int count = (lineEnded ? end + 1 : end) - position;
        System.arraycopy(held, position, into, offset, count);
        position += count;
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
