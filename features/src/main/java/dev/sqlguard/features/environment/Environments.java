package dev.sqlguard.features.environment;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Words;
import java.util.HashSet;
import java.util.Set;

/** Works out where an action runs. */
public final class Environments {
  private Environments() {}

  public static Environment of(Situation situation) {
    Notes notes = new Notes(situation.request().getContext().getNotes());
    Sites sites = new Sites(situation, notes);
    boolean writes = !sites.written.isEmpty();
    Set<Site> acted = writes ? sites.written : sites.read;
    boolean production = false;
    boolean assumed = true;
    for (Site site : acted) {
      production |= site.production();
      assumed &= !site.production() || site.assumed();
    }

    Set<String> databases = new HashSet<>();
    sites.written.forEach(site -> databases.addAll(site.databases()));
    sites.read.forEach(site -> databases.addAll(site.databases()));
    Comparison comparison =
        new Comparison(
            new Mentions(notes, databases, Suppliers.memoize(() -> data(situation)))
                .in(situation.intent()));
    // A mail or a file is on no database, so the place that the user named cannot be the wrong one.
    boolean onDatabase =
        writes || Iterables.any(situation.act().scripts(), script -> !script.stray());
    return new Environment(
        production,
        production && assumed,
        production ? EnvironmentNames.PRODUCTION : acted.iterator().next().name(),
        comparison.requested(),
        onDatabase ? comparison.match(sites) : Environment.Match.NOT_NAMED,
        Iterables.any(sites.read, Site::production));
  }

  /** Words that the action uses for rows and tables, and that the intent may therefore use so. */
  private static Set<String> data(Situation situation) {
    Set<String> data = new HashSet<>();
    for (String table : situation.catalog().tableNames()) {
      data.add(Words.fold(table));
    }
    for (Statement statement : situation.act().statements()) {
      for (Name table : statement.shape().tables()) {
        add(table.name(), data);
      }
      for (Effect effect : statement.effects()) {
        if (effect.kind() != Effect.ObjectKind.DATABASE
            && effect.kind() != Effect.ObjectKind.SCHEMA) {
          effect.target().ifPresent(name -> add(name.name(), data));
        }
      }
      statement.shape().columns().forEach(column -> add(column.column(), data));
      statement.shape().literals().forEach(literal -> add(literal.text(), data));
    }
    return data;
  }

  private static void add(String text, Set<String> data) {
    if (data.add(Words.fold(text))) {
      data.addAll(Words.singulars(text));
    }
  }
}
