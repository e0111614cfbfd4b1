package dev.sqlguard.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bearer tokens of a file: one a line, as {@code TOKEN} or {@code NAME: TOKEN}. */
public final class Tokens {
  private static final Logger LOG = LoggerFactory.getLogger(Tokens.class);
  private static final CharMatcher IN_HEADER = CharMatcher.inRange('!', '~');
  private static final int STRONG_LENGTH = 16;

  private record Known(String name, HashCode hash) {}

  private record Line(int number, String name, String secret) {}

  private final Supplier<List<Known>> known;

  private Tokens(Supplier<List<Known>> known) {
    this.known = known;
  }

  /** The tokens that a server accepts, following the file as it changes. */
  public static Tokens accepted(Path file) {
    // Keeping the old ones would keep alive a token that the broken edit was meant to revoke.
    return new Tokens(
        new Reloading<>(
            List.of(file),
            files -> known(files.get(0)),
            last -> List.of(),
            "every token is refused until that is fixed"));
  }

  /** The token that a client sends: the file's first, following the file as it changes. */
  public static Supplier<String> sent(Path file) {
    return new Reloading<>(
        List.of(file),
        files -> lines(files.get(0)).get(0).secret(),
        last -> last,
        "the earlier token stays in use");
  }

  /** Whether a header can carry this as a token. */
  public static boolean wellFormed(String token) {
    return !token.isEmpty() && IN_HEADER.matchesAllOf(token);
  }

  /** The name of this token, if it is accepted. The time taken says nothing of a near miss. */
  Optional<String> nameOf(String token) {
    byte[] given = hash(token).asBytes();
    Optional<String> name = Optional.empty();
    for (Known each : known.get()) {
      if (MessageDigest.isEqual(each.hash().asBytes(), given)) {
        name = Optional.of(each.name());
      }
    }
    return name;
  }

  private static List<Known> known(SecretFile file) {
    List<Known> known = new ArrayList<>();
    for (Line line : lines(file)) {
      if (line.secret().length() < STRONG_LENGTH) {
        LOG.warn("{}: line {}: so short a token can be guessed", file, line.number());
      }
      known.add(new Known(line.name(), hash(line.secret())));
    }
    return known;
  }

  private static List<Line> lines(SecretFile file) {
    List<Line> lines = new ArrayList<>();
    int number = 0;
    for (String raw : file.text().lines().toList()) {
      number++;
      // Joining files leaves a byte-order mark at the start of a later line.
      String line = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF')).trimFrom(raw);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      int colon = line.replace('\t', ' ').indexOf(": ");
      String secret = line.substring(colon + 1).strip();
      // Neither "name:" with its token missing, nor the end of "token # for: ann", is a token.
      boolean commented = line.substring(0, colon + 1).contains("#");
      if (!wellFormed(secret) || secret.endsWith(":") || commented) {
        throw file.problem(
            "line "
                + number
                + ": expected TOKEN or NAME: TOKEN, where a token is ASCII without spaces"
                + " and a comment has a line of its own");
      }
      String name = colon > 0 ? line.substring(0, colon).strip() : "line " + number;
      lines.add(new Line(number, name, secret));
    }
    if (lines.isEmpty()) {
      throw file.problem("holds no token");
    }
    return lines;
  }

  private static HashCode hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8);
  }
}
