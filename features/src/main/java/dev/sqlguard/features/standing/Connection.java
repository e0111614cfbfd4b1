package dev.sqlguard.features.standing;

import dev.sqlguard.features.environment.EnvironmentNames;
import dev.sqlguard.features.request.Call;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The listed database that a call is made on.
 *
 * @param home empty when the call is not known to be on a listed one
 * @param hinted others that its arguments point at, which may raise the alarm but never lower it
 * @param nameless nothing tells which database it is on, so it may be any
 */
record Connection(Optional<Database> home, List<Database> hinted, boolean nameless) {
  /** Places a call, made after {@code earlier} ones and said to be in {@code environment}. */
  static Connection of(Databases databases, Call call, List<Call> earlier, String environment) {
    Optional<Database> home = databases.named(call.database());
    if (call.database().isBlank()) {
      // A mail or a file is on no database, but carries on from the last step that was.
      Stream<Call> before = call.sql().isEmpty() ? earlier.stream() : Stream.empty();
      boolean saidProduction =
          EnvironmentNames.ofLabel(environment).equals(Optional.of(EnvironmentNames.PRODUCTION));
      home =
          before
              .flatMap(step -> databases.named(step.database()).stream())
              .reduce((first, second) -> second)
              .or(() -> databases.fallback().filter(it -> it.production() || !saidProduction));
    }
    Stream<Database> hinted =
        Stream.concat(
            home.isEmpty() ? databases.within(call.database()).stream() : Stream.empty(),
            call.others().stream()
                .filter(argument -> !call.sql().isEmpty() && argument.namesConnection())
                .flatMap(argument -> databases.named(argument.text()).stream()));
    return new Connection(
        home, hinted.distinct().toList(), home.isEmpty() && call.database().isBlank());
  }
}
