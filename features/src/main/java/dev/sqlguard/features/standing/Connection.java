package dev.sqlguard.features.standing;

import dev.sqlguard.features.environment.EnvironmentNames;
import dev.sqlguard.features.request.Argument;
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
 * @param stray the path of another argument that picks a database, and none that is listed
 */
record Connection(
    Optional<Database> home, List<Database> hinted, boolean nameless, Optional<String> stray) {
  /** Places a call, made after {@code earlier} ones and said to be in {@code environment}. */
  static Connection of(Databases databases, Call call, List<Call> earlier, String environment) {
    if (databases.all().isEmpty()) {
      return new Connection(
          Optional.empty(), List.of(), call.database().isBlank(), Optional.empty());
    }
    // A default is for a call that picks no database, not for one that does so under another key.
    List<Argument> picks =
        call.others().stream()
            .filter(argument -> !call.sql().isEmpty() && argument.namesDatabase())
            .filter(
                argument ->
                    call.database().isBlank() || argument.path().equalsIgnoreCase("database"))
            .toList();
    Optional<String> stray =
        picks.stream()
            .filter(argument -> meant(databases, argument).isEmpty())
            .map(Argument::path)
            .findFirst();
    if (stray.isPresent()) {
      return new Connection(Optional.empty(), List.of(), true, stray);
    }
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
    Stream<Database> picked = picks.stream().flatMap(each -> meant(databases, each).stream());
    return new Connection(
        home,
        Stream.concat(hinted, picked).distinct().toList(),
        home.isEmpty() && call.database().isBlank(),
        Optional.empty());
  }

  private static List<Database> meant(Databases databases, Argument argument) {
    return databases
        .named(argument.text())
        .map(List::of)
        .orElseGet(() -> databases.within(argument.text()));
  }
}
