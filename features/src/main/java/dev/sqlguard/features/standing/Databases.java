package dev.sqlguard.features.standing;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The listed databases, and what becomes of a request that names none of them. */
public final class Databases {
  public static final Databases NONE = new Databases(List.of(), Optional.empty(), Unlisted.CONTEXT);

  private static final Splitter PARTS =
      Splitter.on(CharMatcher.anyOf("/\\:@.;?&=,\"'`[]").or(CharMatcher.whitespace()));

  /** How a database that is not listed is treated. */
  public enum Unlisted {
    /** As production, whatever the request says. */
    PRODUCTION,
    /** As the request's context describes it. */
    CONTEXT,
    /** Nothing may run on it. */
    BLOCK
  }

  private final List<Database> all;
  private final Optional<Database> fallback;
  private final Unlisted unlisted;
  private final Map<String, Database> byName = new HashMap<>();

  /** A request that names no database runs on {@code fallback}. */
  public Databases(List<Database> all, Optional<Database> fallback, Unlisted unlisted) {
    this.all = List.copyOf(all);
    this.fallback = fallback;
    this.unlisted = unlisted;
    for (Database database : all) {
      byName.put(key(database.name()), database);
      database.aliases().forEach(alias -> byName.put(key(alias), database));
    }
  }

  /** The form in which names are compared. */
  public static String key(String name) {
    return Words.fold(name.strip());
  }

  public List<Database> all() {
    return all;
  }

  public Optional<Database> fallback() {
    return fallback;
  }

  public Unlisted unlisted() {
    return unlisted;
  }

  public Optional<Database> named(String name) {
    return all.isEmpty() ? Optional.empty() : Optional.ofNullable(byName.get(key(name)));
  }

  /** Those that an address or a path may stand for, as {@code pg://host/shop} may for shop. */
  List<Database> within(String address) {
    return PARTS.splitToStream(address).flatMap(part -> named(part).stream()).distinct().toList();
  }
}
