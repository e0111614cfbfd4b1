package dev.sqlguard.service.access;

import com.google.common.base.Suppliers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A value made from files, and made again when they change. It compares their text, since swapping
 * a symbolic link, as Kubernetes does, need not change a time or a size.
 */
final class Reloading<T> implements Supplier<T> {
  private static final Logger LOG = LoggerFactory.getLogger(Reloading.class);

  private final List<Path> paths;
  private final Function<List<SecretFile>, T> parse;
  private final UnaryOperator<T> whileBroken;
  private final String consequence;
  private final Supplier<T> recent =
      Suppliers.memoizeWithExpiration(this::reload, 1, TimeUnit.SECONDS);
  private List<SecretFile> loaded;
  private T value;
  private String complaint = "";

  /**
   * Loads the files, or throws {@link CredentialException}.
   *
   * @param whileBroken from the last good value, the one to use while the files are unusable
   * @param consequence that choice in words, for the log
   */
  Reloading(
      List<Path> paths,
      Function<List<SecretFile>, T> parse,
      UnaryOperator<T> whileBroken,
      String consequence) {
    this.paths = paths;
    this.parse = parse;
    this.whileBroken = whileBroken;
    this.consequence = consequence;
    loaded = read(paths);
    value = parse.apply(loaded);
  }

  @Override
  public T get() {
    return recent.get();
  }

  private synchronized T reload() {
    // A pipe, as from a shell's <(...), can be read only once.
    if (paths.stream().anyMatch(Reloading::isPipe)) {
      return value;
    }
    try {
      List<SecretFile> now = read(paths);
      if (!now.equals(loaded) || !complaint.isEmpty()) {
        value = parse.apply(now);
        loaded = now;
        complaint = "";
        LOG.info("reloaded {}", paths);
      }
      return value;
    } catch (CredentialException e) {
      if (!complaint.equals(e.getMessage())) {
        complaint = String.valueOf(e.getMessage());
        LOG.error("{}; {}", complaint, consequence);
      }
      return whileBroken.apply(value);
    }
  }

  private static boolean isPipe(Path path) {
    return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
  }

  private static List<SecretFile> read(List<Path> paths) {
    return paths.stream().map(SecretFile::read).toList();
  }
}
