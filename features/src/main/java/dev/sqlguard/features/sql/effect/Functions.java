package dev.sqlguard.features.sql.effect;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.WordList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The built-in functions of each engine. An unknown engine may have those of any. */
final class Functions {
  private static final Set<String> COMMON = WordList.words(Functions.class, "harmless-common.txt");
  private static final Map<Dialect, Set<String>> HARMLESS = new EnumMap<>(Dialect.class);
  private static final Map<Dialect, Map<String, Operation>> EFFECTS = new EnumMap<>(Dialect.class);

  static {
    Set<String> anyHarmless = new HashSet<>();
    Map<String, Operation> anyEffect = new HashMap<>();
    for (Dialect dialect : Dialect.values()) {
      String name = dialect == Dialect.UNKNOWN ? "other" : Ascii.toLowerCase(dialect.name());
      Set<String> harmless = WordList.words(Functions.class, "harmless-" + name + ".txt");
      Map<String, Operation> effects = OperationLists.load("effects-" + name + ".txt");
      HARMLESS.put(dialect, harmless);
      EFFECTS.put(dialect, effects);
      anyHarmless.addAll(harmless);
      anyEffect.putAll(effects);
    }
    HARMLESS.put(Dialect.UNKNOWN, anyHarmless);
    EFFECTS.put(Dialect.UNKNOWN, anyEffect);
  }

  private Functions() {}

  /** What the function of this lower-case name does, if it is known to do something. */
  static Optional<Operation> effect(String name, Dialect dialect) {
    return Optional.ofNullable(EFFECTS.getOrDefault(dialect, Map.of()).get(name));
  }

  static boolean isHarmless(String name, Dialect dialect) {
    return COMMON.contains(name) || HARMLESS.getOrDefault(dialect, Set.of()).contains(name);
  }
}
