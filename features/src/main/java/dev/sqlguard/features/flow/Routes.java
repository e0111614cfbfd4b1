package dev.sqlguard.features.flow;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.Situation;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Reads a step of any kind into its route. */
final class Routes {
  private final Situation situation;
  private final SqlRoutes sql;
  private final OptionalLong cap;

  Routes(Situation situation, Supplier<Requests> requests) {
    Remarks remarks = new Remarks(situation.request().getContext().getNotes());
    this.situation = situation;
    sql = new SqlRoutes(situation, remarks, new SmallGroups(situation.history(), requests));
    OptionalLong noted = remarks.rowCap();
    cap =
        noted.isEmpty() || situation.rowCap().orElse(Long.MAX_VALUE) < noted.getAsLong()
            ? situation.rowCap()
            : noted;
  }

  Route of(Act act) {
    Route route = new Route();
    ToolArguments arguments = new ToolArguments(act, route);
    List<Piece> commands = arguments.commands();
    if (act.scripts().stream().anyMatch(script -> !script.stray())) {
      arguments.readBesideSql();
      sql.read(act, route, cap);
    } else if (!commands.isEmpty()) {
      new Shell(new Embedded(situation, sql, route), route).read(commands);
    } else if (arguments.looksUp()) {
      arguments.readLookUp();
      route.looksUp = true;
    } else {
      arguments.read();
      sql.read(act, route, OptionalLong.empty());
    }
    return route;
  }
}
