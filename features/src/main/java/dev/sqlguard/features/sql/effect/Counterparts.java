package dev.sqlguard.features.sql.effect;

import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.Optional;
import java.util.Set;

/** Finds the second object that DDL changes, which may be in another database than the first. */
final class Counterparts {
  private static final Set<String> VERBS = Set.of("ALTER", "RENAME", "CREATE");
  private static final Set<String> BEFORE_OBJECT =
      Set.of(
          "RENAME TO",
          "RENAME AS",
          "SWAP WITH",
          "WITH TABLE",
          "SWITCH TO",
          "ATTACH PARTITION",
          "PARTITION OF");
  private static final Set<String> BEFORE_SCHEMA = Set.of("SET SCHEMA", "IN SCHEMA");

  private Counterparts() {}

  static void add(Scan scan) {
    Tokens tokens = scan.tokens;
    if (!VERBS.contains(tokens.key(0))) {
      return;
    }
    ObjectKind kind = Definitions.kind(tokens.key(Definitions.object(tokens, 0)));
    boolean container = kind == ObjectKind.DATABASE || kind == ObjectKind.SCHEMA;
    for (int at = 1; at < tokens.size(); at = tokens.next(at)) {
      String words = tokens.key(at - 1) + " " + tokens.key(at);
      boolean renamed = (tokens.is(0, "RENAME") && tokens.is(at, "TO")) || tokens.is(at, "RENAME");
      if (BEFORE_SCHEMA.contains(words)) {
        scan.names(at + 1)
            .forEach(
                name -> scan.add(Operation.ALTER, ObjectKind.SCHEMA, Optional.of(name), words, ""));
      } else if (renamed || BEFORE_OBJECT.contains(words)) {
        Optional<Name> name = scan.name(at + 1);
        // A bare name is beside the first object, whose effect already stands for both.
        if (name.isPresent() && (container ? !renamed : !name.get().qualifiers().isEmpty())) {
          scan.add(Operation.ALTER, kind, name, renamed ? "RENAME TO" : words, "");
        }
      }
    }
  }
}
