package dev.sqlguard.service.audit;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Appends lines to whatever file a path names at the time, so rotation needs no signal. Each line
 * is one write in append mode, so processes can share a local file. One thread appends.
 */
final class AuditFile {
  private final Path path;
  private final AtomicBoolean unsynced = new AtomicBoolean();
  private volatile @Nullable FileChannel channel;
  private @Nullable Object key;
  // The size that the file has if nobody else has touched it since our last whole line.
  private long expectedSize = -1;
  private boolean ownLineTorn;

  AuditFile(Path path) throws IOException {
    this.path = path;
    reopen();
  }

  /** Appends {@code line}, which ends in a newline, on a line of its own. */
  void append(byte[] line) throws IOException {
    try {
      FileChannel out = channel;
      BasicFileAttributes now = attributes();
      if (out == null || now == null || !Objects.equals(now.fileKey(), key)) {
        out = reopen();
        now = Files.readAttributes(path, BasicFileAttributes.class);
      }
      boolean torn = now.isRegularFile() ? endsMidLine(now.size()) : ownLineTorn;
      ByteBuffer bytes =
          torn
              ? ByteBuffer.allocate(line.length + 1).put((byte) '\n').put(line).flip()
              : ByteBuffer.wrap(line);
      while (bytes.hasRemaining()) {
        out.write(bytes);
        ownLineTorn = bytes.hasRemaining();
      }
      expectedSize = now.size() + bytes.limit();
      unsynced.set(now.isRegularFile());
    } catch (IOException e) {
      // An open file would keep its space even after the operator has deleted it.
      abandon(e);
      throw e;
    }
  }

  /** Flushes to the disk, where some file systems first report an error. Any thread may call it. */
  void sync() throws IOException {
    FileChannel out = channel;
    if (out != null && unsynced.getAndSet(false)) {
      try {
        out.force(false);
      } catch (ClosedChannelException e) {
        // It was rotated meanwhile, and a close reports what this would have.
      }
    }
  }

  void close() throws IOException {
    try (FileChannel out = channel) {
      sync();
    } finally {
      channel = null;
      expectedSize = -1;
    }
  }

  private void abandon(IOException cause) {
    try {
      close();
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }

  private FileChannel reopen() throws IOException {
    close();
    FileChannel out =
        FileChannel.open(
            path,
            Set.of(CREATE, WRITE, APPEND),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    channel = out;
    key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    return out;
  }

  private @Nullable BasicFileAttributes attributes() throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  private boolean endsMidLine(long size) throws IOException {
    if (size == 0 || size == expectedSize) {
      return false;
    }
    try (FileChannel in = FileChannel.open(path)) {
      ByteBuffer last = ByteBuffer.allocate(1);
      return in.read(last, size - 1) == 1 && last.get(0) != '\n';
    } catch (AccessDeniedException e) {
      return true; // A write-only file: a blank line costs less than two entries on one.
    }
  }
}
