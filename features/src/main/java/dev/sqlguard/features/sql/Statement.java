package dev.sqlguard.features.sql;

import dev.sqlguard.features.lex.Span;
import java.util.List;

/** One statement of a script. With no effects it is a proved read. */
public record Statement(Span span, List<Effect> effects, Shape shape) {
  public boolean writes() {
    return effects.stream().anyMatch(effect -> effect.operation().writes());
  }
}
