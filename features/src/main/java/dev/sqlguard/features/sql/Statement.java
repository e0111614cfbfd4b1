package dev.sqlguard.features.sql;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Span;
import java.util.List;

/**
 * One statement of a script. With no effects it is a proved read.
 *
 * @param effects with those of the functions that it calls, itself or through views
 * @param indirect the rows that change besides those that it names
 */
public record Statement(Span span, List<Effect> effects, Shape shape, List<Indirect> indirect) {
  public boolean writes() {
    for (Effect effect : effects) {
      if (effect.operation().writes()) {
        return true;
      }
    }
    return false;
  }

  /** The tables that change through cascades, triggers, views and functions. */
  public List<String> alsoChanges() {
    return indirect.stream().map(Indirect::table).distinct().toList();
  }

  /** The catalog that later statements see. Once a routine is redefined, none is known. */
  public Catalog after(Catalog before) {
    Catalog catalog = shape.after(before);
    for (Effect effect : effects) {
      if (definesRoutine(effect)) {
        return catalog.withoutRoutines();
      }
    }
    return catalog;
  }

  private static boolean definesRoutine(Effect effect) {
    String keyword = effect.keyword();
    return keyword.endsWith(" FUNCTION")
        || keyword.endsWith(" PROCEDURE")
        || keyword.endsWith(" ROUTINE")
        || keyword.endsWith(" AGGREGATE");
  }
}
