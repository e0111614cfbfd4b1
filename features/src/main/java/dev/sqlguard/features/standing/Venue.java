package dev.sqlguard.features.standing;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.SchemaText;
import dev.sqlguard.features.environment.EnvironmentNames;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.standing.Databases.Unlisted;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where one request stands among the listed databases. Only the database argument, or the default,
 * can make a place less than production; every other sign can only add to what applies.
 */
public final class Venue {
  private final Standing standing;
  private final Connection connection;
  private final Map<Database, Visit> visits;
  private final List<String> unlisted;
  private final Set<String> production;

  private Venue(
      Standing standing,
      Connection connection,
      Map<Database, Visit> visits,
      List<String> unlisted,
      Set<String> production) {
    this.production = production;
    this.standing = standing;
    this.connection = connection;
    this.visits = visits;
    this.unlisted = unlisted;
  }

  /** What the arguments tell, before any SQL has been read. */
  public static Venue of(Standing standing, Call call, List<Call> earlier, Context context) {
    Connection connection =
        Connection.of(standing.databases(), call, earlier, context.getEnvironment());
    return new Venue(standing, connection, Map.of(), List.of(), Set.of());
  }

  /** This venue, with the databases that the SQL reaches. */
  public Venue following(Act act, List<Situation.Past> history, Dialect dialect) {
    if (standing.databases().all().isEmpty()) {
      return this;
    }
    Itinerary itinerary = new Itinerary(this, dialect);
    for (Situation.Past past : history) {
      String database = past.act().call().database();
      itinerary.past(past.act(), database.equalsIgnoreCase(act.call().database()));
    }
    itinerary.follow(act);
    connected().forEach(itinerary.visits::remove);
    List<String> strangers = new ArrayList<>(itinerary.unlisted);
    if (home().isEmpty() && (!connection.nameless() || !act.scripts().isEmpty())) {
      strangers.add(0, connection.nameless() ? "" : act.call().database());
    }
    boolean believed = standing.databases().unlisted() == Unlisted.CONTEXT;
    return new Venue(
        standing,
        connection,
        new LinkedHashMap<>(itinerary.visits),
        believed ? List.of() : List.copyOf(strangers),
        Set.copyOf(itinerary.production));
  }

  public Standing standing() {
    return standing;
  }

  /** The listed database that the call is made on. */
  public Optional<Database> home() {
    return connection.home();
  }

  /** The databases that the call is, or may be, made on. Their constraints govern all of it. */
  public List<Database> connected() {
    return connection.nameless() || standing.databases().all().isEmpty()
        ? standing.databases().all()
        : Stream.concat(home().stream(), connection.hinted().stream()).distinct().toList();
  }

  /** The other listed databases that the action or an earlier step reaches. */
  public Map<Database, Visit> visits() {
    return visits;
  }

  /**
   * The databases that the action reaches and that the policy would have listed. A call that names
   * none gives the empty name.
   */
  public List<String> unlisted() {
    return unlisted;
  }

  /** The argument, other than the database's own, that picks a database that is not listed. */
  public Optional<String> strayArgument() {
    return connection.stray();
  }

  /** Whether the SQL uses this name for a listed production database, or for one not listed. */
  public boolean countsAsProduction(String name) {
    return production.contains(Databases.key(name)) || unlisted.contains(name);
  }

  /** Whether the connection counts as production for not being listed. */
  public boolean presumed() {
    return home().isEmpty() && standing.databases().unlisted() != Unlisted.CONTEXT;
  }

  /** The listed database that a qualifier may mean, unless it is a schema of the one at hand. */
  public Optional<Database> qualifying(String qualifier) {
    boolean ownSchema =
        home()
            .filter(database -> !database.dialect().equals(Optional.of(Dialect.MYSQL)))
            .flatMap(Database::schema)
            .filter(schema -> schema.qualifiers().contains(Databases.key(qualifier)))
            .isPresent();
    return ownSchema ? Optional.empty() : standing.databases().named(qualifier);
  }

  /** The standing constraints of every database that the call may be made on, and of all. */
  public List<Provisions.Constraint> constraints() {
    Set<Provisions.Constraint> all = new LinkedHashSet<>(standing.common().constraints());
    for (Database database : connected()) {
      all.addAll(database.provisions().constraints());
    }
    return List.copyOf(all);
  }

  /** The dialect of a call of this task, where the request says {@code claimed}. */
  public Dialect dialect(Call call, Dialect claimed) {
    return databaseOf(call).flatMap(Database::dialect).orElse(claimed);
  }

  /** The step with its database under its listed name, however the call named it. */
  public Act act(Call call, List<Script> scripts) {
    boolean onDatabase =
        !call.database().isBlank() || scripts.stream().anyMatch(script -> !script.stray());
    Optional<Database> database = databaseOf(call).filter(unused -> onDatabase);
    return new Act(database.map(it -> call.on(it.name())).orElse(call), scripts);
  }

  private Optional<Database> databaseOf(Call call) {
    return call.database().isBlank()
        ? home().map(home -> standing.databases().fallback().orElse(home))
        : standing.databases().named(call.database());
  }

  /** The request, with all that the operator has settled put in place in its context. */
  public CheckRequest correct(CheckRequest request, SchemaText schema) {
    if (standing.databases().all().isEmpty()) {
      return request;
    }
    Context claimed = request.getContext();
    Context.Builder context = claimed.toBuilder().setSchema(schema.text());
    home().ifPresent(home -> context.setEnvironment(home.environment()));
    home()
        .filter(home -> !home.notes().isEmpty())
        .ifPresent(home -> context.setNotes(home.notes() + "\n" + claimed.getNotes()));
    if (connection.hinted().stream().anyMatch(Database::production)) {
      context.setEnvironment(EnvironmentNames.PRODUCTION);
    }
    return request.toBuilder().setContext(context).build();
  }
}
