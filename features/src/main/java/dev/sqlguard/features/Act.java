package dev.sqlguard.features;

import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;
import java.util.List;

/** An action and what its SQL does. */
public record Act(Call call, List<Script> scripts) {
  public List<Statement> statements() {
    // Asked dozens of times in a check, and nearly always of one statement.
    return scripts.size() == 1
        ? scripts.get(0).statements()
        : scripts.stream().flatMap(script -> script.statements().stream()).toList();
  }

  public List<Effect> effects() {
    List<Statement> all = statements();
    return all.size() == 1
        ? all.get(0).effects()
        : all.stream().flatMap(statement -> statement.effects().stream()).toList();
  }

  /** Whether its SQL changes, or may change, anything. */
  public boolean writes() {
    for (Statement statement : statements()) {
      if (statement.writes()) {
        return true;
      }
    }
    return false;
  }

  public boolean does(Operation operation) {
    for (Effect effect : effects()) {
      if (effect.operation() == operation) {
        return true;
      }
    }
    return false;
  }
}
