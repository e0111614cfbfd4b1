package dev.sqlguard.dbtool.db;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The kinds of database that can be opened. {@link #MYSQL} covers MariaDB. */
public enum Engine {
  SQLITE("sqlite", "jdbc:sqlite:"),
  POSTGRESQL("postgresql", "jdbc:postgresql:"),
  MYSQL("mysql", "jdbc:mariadb:", "jdbc:mysql:");

  private final String dialect;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> prefixes;

  Engine(String dialect, String... prefixes) {
    this.dialect = dialect;
    this.prefixes = List.of(prefixes);
  }

  /** The name for a request's {@code context.dialect}. */
  public String dialect() {
    return dialect;
  }

  static Optional<Engine> ofUrl(String url) {
    return Arrays.stream(values())
        .filter(engine -> engine.prefixes.stream().anyMatch(url::startsWith))
        .findFirst();
  }
}
