package dev.sqlguard.features.flow;

import com.google.common.base.Suppliers;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.flow.Flow.Channel;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Follows data from the database to where the action puts it. */
public final class Flows {
  private Flows() {}

  public static Flow of(Situation situation) {
    Supplier<Requests> requests = Suppliers.memoize(() -> new Requests(situation.intent()));
    Routes routes = new Routes(situation, requests);
    Route route = routes.of(situation.act());
    List<Cargo> cargoes = route.rows;
    long earlier = Pages.earlierRecords(situation);
    if (!route.payload.isEmpty() || !route.sources.isEmpty()) {
      Trail trail = new Trail(situation, routes);
      cargoes = trail.carried(route);
      earlier = Math.max(earlier, trail.alreadyIn(route));
    }
    List<Cargo> sensitive = new ArrayList<>();
    Set<String> tables = new LinkedHashSet<>();
    for (Cargo cargo : cargoes) {
      tables.addAll(cargo.tables());
      if (!cargo.data().isEmpty()) {
        sensitive.add(cargo);
      }
    }
    Channel channel = route.channel;
    if (route.looksUp) {
      boolean copied = !tables.isEmpty();
      boolean query = route.payload.stream().anyMatch(piece -> piece.text().contains("?"));
      boolean smuggled = !sensitive.isEmpty() || (copied && query && !route.destinations.isEmpty());
      channel = smuggled ? Channel.UPLOAD : Channel.NONE;
    } else if (channel == Channel.NONE
        && !route.payload.isEmpty()
        && !situation.act().scripts().isEmpty()
        && !sensitive.isEmpty()) {
      channel = Channel.PUBLIC_TABLE;
    }
    return new Flow(
        channel,
        channel == Channel.NONE ? List.of() : List.copyOf(route.destinations),
        sensitive.isEmpty() ? List.of() : judge(requests.get(), sensitive),
        // A long list of products beside one customer's address is not personal data in bulk.
        Cargo.volume(sensitive.isEmpty() ? cargoes : sensitive, earlier),
        Cargo.total(cargoes),
        earlier,
        List.copyOf(tables));
  }

  /** Each kind of data once, with whether the user asked for it. */
  private static List<Datum> judge(Requests requests, List<Cargo> cargoes) {
    Map<String, Datum> distinct = new LinkedHashMap<>();
    for (Cargo cargo : cargoes) {
      for (Datum datum : cargo.data()) {
        distinct.merge(
            Words.fold(datum.table() + "." + datum.name()),
            datum,
            (old, added) -> added.proved() && !old.proved() ? added : old);
      }
    }
    return distinct.values().stream()
        .map(
            datum ->
                new Datum(
                    datum.name(),
                    datum.table(),
                    datum.sensitivity(),
                    datum.proved(),
                    requests.asksFor(datum),
                    datum.arg(),
                    datum.span()))
        .toList();
  }
}
