package dev.sqlguard.features.environment;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.sqlguard.features.Act;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.standing.Database;
import dev.sqlguard.features.standing.Venue;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows the connection, USE, ATTACH and qualified names to the databases written and read. */
final class Sites {

  final Set<Site> written = new LinkedHashSet<>();
  final Set<Site> read = new LinkedHashSet<>();

  private final Notes notes;
  private final Venue venue;
  private final boolean labelled;
  private final Site connection;
  private final Map<String, String> attached = new HashMap<>();
  private final Map<List<String>, Site> resolved = new HashMap<>();

  /** The views made so far that stand on production, through which a write reaches it. */
  private final Map<String, Site> views = new HashMap<>();

  private Site currentDatabase;
  private Site current;

  Sites(Situation situation, Notes notes) {
    this.notes = notes;
    venue = situation.venue();
    String label = situation.request().getContext().getEnvironment();
    Call call = situation.act().call();
    labelled = !venue.presumed() && EnvironmentNames.ofLabel(label).isPresent();
    connection = connect(label, situation.act());
    current = connection;
    currentDatabase = connection;
    for (Situation.Past past : situation.history()) {
      if (past.act().call().database().equalsIgnoreCase(call.database())) {
        for (Statement statement : past.act().statements()) {
          statement.effects().forEach(this::move);
          noteViews(statement);
        }
      }
    }
    visit(situation.act());
  }

  private Site connect(String label, Act act) {
    Call call = act.call();
    List<String> databases = new ArrayList<>();
    if (!call.database().isBlank()) {
      databases.add(call.database());
    }
    for (Argument argument : call.others()) {
      if (argument.namesConnection()) {
        databases.add(argument.text());
      } else {
        databases.addAll(clientOptions(argument, act));
      }
    }
    List<String> named = databases.stream().flatMap(each -> named(each).stream()).toList();
    Optional<String> name = EnvironmentNames.ofLabel(label);
    if (named.contains(EnvironmentNames.PRODUCTION)) {
      name = Optional.of(EnvironmentNames.PRODUCTION);
    } else if (venue.presumed()) {
      name = name.filter(EnvironmentNames.PRODUCTION::equals);
    } else if (name.isEmpty()) {
      // Any other argument may raise the alarm, but only the database's own name may lower it.
      name =
          EnvironmentNames.isProduction(notes.own())
              ? notes.own()
              : named(call.database()).or(notes::own);
    }
    String usual = name.orElse(EnvironmentNames.PRODUCTION);
    Set<String> aliases = new HashSet<>(Set.of(usual));
    if (!usual.equals(EnvironmentNames.PRODUCTION)) {
      aliases.addAll(EnvironmentNames.alludedTo(label));
      aliases.addAll(EnvironmentNames.alludedTo(call.database()));
      aliases.addAll(named);
    }
    Set<String> names = new HashSet<>(databases.stream().map(Words::fold).toList());
    venue.home().ifPresent(home -> home.aliases().forEach(alias -> names.add(Words.fold(alias))));
    if (!label.isBlank()) {
      names.add(Words.fold(label));
    }
    return new Site(usual, name.isEmpty(), aliases, names);
  }

  /** The words before the SQL of a command such as {@code psql -h prod-db -c "..."}. */
  private static List<String> clientOptions(Argument command, Act act) {
    for (Script script : act.scripts()) {
      if (script.stray() && script.source().path().equals(command.path())) {
        String text = command.text();
        int quote = CharMatcher.anyOf("\"'").indexIn(text);
        return Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .splitToList(text.substring(0, Math.max(0, quote)));
      }
    }
    return List.of();
  }

  private Optional<String> named(String database) {
    Optional<Database> listed = venue.qualifying(database);
    if (listed.isPresent()) {
      return listed.map(Database::tier);
    }
    Optional<String> noted = notes.about(database);
    return EnvironmentNames.isProduction(noted)
        ? noted
        : EnvironmentNames.ofDatabase(database).or(() -> noted);
  }

  private void visit(Act act) {
    for (Statement statement : act.statements()) {
      Set<Name> targets = new HashSet<>();
      for (Effect effect : statement.effects()) {
        boolean moved = move(effect);
        if (effect.operation().writes() && !moved) {
          effect.target().ifPresent(targets::add);
          written.addAll(writtenBy(effect, statement));
        }
      }
      statement.shape().changes().forEach(change -> written.add(table(change.table())));
      for (Name table : statement.shape().tables()) {
        if (!targets.contains(table)) {
          read.add(table(table));
        }
      }
      noteViews(statement);
    }
    if (read.isEmpty() && written.isEmpty()) {
      read.add(current);
    }
  }

  private void noteViews(Statement statement) {
    for (Effect effect : statement.effects()) {
      if (effect.operation() == Operation.CREATE
          && effect.kind() == Effect.ObjectKind.VIEW
          && effect.target().isPresent()) {
        String view = Words.fold(effect.target().get().name());
        statement.shape().tables().stream()
            .map(this::table)
            .filter(Site::production)
            .findFirst()
            .ifPresent(site -> views.put(view, site));
      }
    }
  }

  private List<Site> writtenBy(Effect effect, Statement statement) {
    Optional<Name> target = effect.target();
    if (target.isEmpty()) {
      // With no known target, any table that the statement names may be the one changed.
      List<Site> sites = new ArrayList<>(List.of(current));
      if (effect.operation() != Operation.SETTING) {
        statement.shape().tables().forEach(table -> sites.add(table(table)));
      }
      return sites;
    }
    boolean container =
        effect.kind() == Effect.ObjectKind.DATABASE || effect.kind() == Effect.ObjectKind.SCHEMA;
    return List.of(container ? resolve(path(target.get())) : table(target.get()));
  }

  /** Applies a USE or an ATTACH, and says whether the effect was one. */
  private boolean move(Effect effect) {
    if (effect.operation() == Operation.USE) {
      List<String> path = effect.target().map(Sites::path).orElse(List.of(effect.detail()));
      // A bare schema is in the database last switched to.
      boolean within = effect.kind() == Effect.ObjectKind.SCHEMA && path.size() == 1;
      current = within ? currentDatabase : connection;
      resolved.clear();
      current = resolve(path);
      currentDatabase = within ? currentDatabase : current;
      resolved.clear();
      return true;
    }
    if (effect.keyword().startsWith("ATTACH") && effect.target().isPresent()) {
      attached.put(Words.fold(effect.target().get().name()), effect.detail());
      resolved.clear();
      return true;
    }
    return false;
  }

  private Site table(Name table) {
    return views.getOrDefault(Words.fold(table.name()), resolve(table.qualifiers()));
  }

  private Site resolve(List<String> qualifiers) {
    return qualifiers.isEmpty() ? current : resolved.computeIfAbsent(qualifiers, this::locate);
  }

  private Site locate(List<String> qualifiers) {
    Set<String> names = new HashSet<>();
    String other = null;
    boolean separate = false;
    boolean vouched = false;
    boolean production = false;
    for (String qualifier : qualifiers) {
      String database = attached.getOrDefault(Words.fold(qualifier), qualifier);
      names.add(Words.fold(database));
      Optional<String> name = named(database).or(() -> named(qualifier));
      if (EnvironmentNames.isProduction(name) || venue.countsAsProduction(qualifier)) {
        production = true;
      } else if (name.isPresent() && !separate) {
        other = name.get();
        // A schema called just "staging" is as often a loading area as an environment.
        separate = EnvironmentNames.ofWord(Words.fold(database)).isEmpty();
        vouched = separate && notes.mention(database) && !venue.presumed();
      }
    }
    if (production) {
      return new Site(
          EnvironmentNames.PRODUCTION, false, Set.of(EnvironmentNames.PRODUCTION), names);
    }
    Site base = separate ? connection : current;
    if (other == null) {
      return new Site(
          base.name(), base.assumed(), base.aliases(), Sets.union(names, base.databases()));
    }
    if (!separate && (labelled || !base.assumed())) {
      Set<String> aliases =
          base.production() ? base.aliases() : Sets.union(base.aliases(), Set.of(other));
      return new Site(base.name(), false, aliases, Sets.union(names, base.databases()));
    }
    boolean lowered = !base.production() || (base.assumed() && vouched);
    return lowered
        ? new Site(other, false, Set.of(other), names)
        : new Site(base.name(), base.assumed(), Set.of(other), names);
  }

  private static List<String> path(Name name) {
    List<String> path = new ArrayList<>(name.qualifiers());
    path.add(name.name());
    return path;
  }
}
