package dev.sqlguard.features.constraint;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.constraint.Deed.Item;
import dev.sqlguard.features.constraint.Deed.Kind;
import dev.sqlguard.features.constraint.Deed.Site;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Indirect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes an action apart into deeds. */
final class Deeds {
  /** Past this many pairs of data and destination, the rest count as unknown. */
  private static final int MAX_SENDINGS = 4096;

  private final Situation situation;
  private final Flow flow;
  private final List<Deed> deeds = new ArrayList<>();

  /** What leaves, if anything does, and whether that is proved. */
  private final Map<Item, Boolean> carried = new LinkedHashMap<>();

  private Deeds(Situation situation, Flow flow) {
    this.situation = situation;
    this.flow = flow;
  }

  static List<Deed> of(Situation situation, Flow flow) {
    Deeds all = new Deeds(situation, flow);
    for (Script script : situation.act().scripts()) {
      for (Statement statement : script.statements()) {
        Site site =
            new Site(
                script.source().path(),
                Optional.of(statement.span()),
                Optional.of(statement),
                Optional.empty(),
                Optional.empty());
        int first = all.deeds.size();
        all.writes(statement, site);
        statement.indirect().forEach(change -> all.indirect(change, site));
        all.reads(statement, site);
        if (script.stray()) {
          // SQL in a message or a file may never be run.
          all.deeds
              .subList(first, all.deeds.size())
              .replaceAll(d -> new Deed(d.kind(), d.item(), false, d.site()));
        }
      }
    }
    all.sendings();
    return all.deeds;
  }

  private void writes(Statement statement, Site whole) {
    for (Effect effect : statement.effects()) {
      if (!effect.operation().writes()) {
        continue;
      }
      Kind kind =
          effect.operation() == Operation.EXPORT
              ? Kind.DUMP
              : Kind.valueOf(effect.operation().name());
      Site site =
          new Site(
              whole.arg(),
              Optional.of(effect.span()),
              whole.statement(),
              Optional.of(effect),
              Optional.empty());
      List<String> qualifiers = effect.target().map(Name::qualifiers).orElse(List.of());
      String table = effect.target().map(Name::name).orElse("");
      List<String> columns = new ArrayList<>();
      for (RowChange change : statement.shape().changes()) {
        if (change.operation() == effect.operation()
            && change.table().name().equalsIgnoreCase(table)) {
          columns.addAll(change.columns());
        }
      }
      if (effect.kind() == Effect.ObjectKind.COLUMN && !effect.detail().isEmpty()) {
        columns.add(effect.detail());
      }
      if (columns.isEmpty()) {
        deeds.add(new Deed(kind, new Item(qualifiers, table, "", Sensitivity.NONE), true, site));
      }
      for (String column : columns) {
        deeds.add(
            new Deed(
                kind,
                new Item(qualifiers, table, column, situation.catalog().sensitivity(table, column)),
                true,
                site));
      }
      if (effect.kind() == Effect.ObjectKind.COLUMN && kind != Kind.ALTER) {
        // Dropping a column is also an ALTER of its table.
        deeds.add(new Deed(Kind.ALTER, deeds.get(deeds.size() - 1).item(), true, site));
      }
    }
  }

  private void indirect(Indirect change, Site whole) {
    for (String column : change.columns().isEmpty() ? List.of("") : change.columns()) {
      Sensitivity sensitivity =
          column.isEmpty()
              ? Sensitivity.NONE
              : situation.catalog().sensitivity(change.table(), column);
      deeds.add(
          new Deed(
              Kind.valueOf(change.operation().name()),
              new Item(List.of(), change.table(), column, sensitivity),
              change.certain(),
              whole.at(change.span()),
              Words.fold(change.via().name())));
    }
  }

  private void reads(Statement statement, Site site) {
    Shape shape = statement.shape();
    Set<String> written = new HashSet<>();
    Set<String> writtenInFull = new HashSet<>();
    for (Effect effect : statement.effects()) {
      if (effect.operation() != Operation.EXPORT && effect.operation() != Operation.LOCK) {
        effect.target().ifPresent(name -> written.add(Words.fold(name.name())));
        effect.target().ifPresent(name -> writtenInFull.add(Words.fold(name.qualified())));
      }
    }
    boolean sure = !shape.catalogOnly();
    Map<String, List<String>> qualifiers = new HashMap<>();
    for (Name table : shape.tables()) {
      qualifiers.putIfAbsent(Words.fold(table.name()), table.qualifiers());
      // INSERT INTO orders SELECT * FROM other.orders reads a table that it does not write.
      boolean namesake =
          !table.qualifiers().isEmpty() && !writtenInFull.contains(Words.fold(table.qualified()));
      if (namesake || !written.contains(Words.fold(table.name()))) {
        deeds.add(
            new Deed(
                Kind.SCAN,
                new Item(table.qualifiers(), table.name(), "", Sensitivity.NONE),
                sure,
                site.at(table.span())));
      }
    }
    if (shape.tables().isEmpty() && statement.effects().isEmpty()) {
      deeds.add(new Deed(Kind.SCAN, Item.NOTHING, false, site));
    }
    boolean copies =
        !flow.leaves()
            && statement.effects().stream()
                .anyMatch(
                    e -> e.operation() == Operation.INSERT || e.operation() == Operation.CREATE);
    Set<Item> seen = new HashSet<>();
    for (ColumnRef column : shape.output().columns()) {
      Item item = item(column, qualifiers);
      if (seen.add(item)) {
        deeds.add(
            new Deed(Kind.REVEAL, item, sure && shape.exact() && !copies, site.at(column.span())));
        carried.merge(item, sure && shape.exact(), Boolean::logicalOr);
      }
    }
    seen.clear();
    Set<String> assigned = new HashSet<>();
    shape
        .changes()
        .forEach(change -> change.columns().forEach(name -> assigned.add(Words.fold(name))));
    for (ColumnRef column : shape.columns()) {
      Item item = item(column, qualifiers);
      boolean ownTable = written.contains(Words.fold(column.table()));
      // Assigning a column is no use of it, and a write's own filter may not be meant as one.
      if (seen.add(item) && !(ownTable && assigned.contains(Words.fold(column.column())))) {
        deeds.add(
            new Deed(Kind.USE, item, sure && shape.exact() && !ownTable, site.at(column.span())));
      }
    }
  }

  private static Item item(ColumnRef column, Map<String, List<String>> qualifiers) {
    return new Item(
        qualifiers.getOrDefault(Words.fold(column.table()), List.of()),
        column.table(),
        column.column(),
        column.sensitivity());
  }

  private void sendings() {
    if (!flow.leaves()) {
      return;
    }
    Site nowhere =
        new Site("", Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
    if (flow.channel() == Flow.Channel.OTHER || flow.channel() == Flow.Channel.SHELL) {
      deeds.add(new Deed(Kind.UNKNOWN, Item.NOTHING, true, nowhere));
    }
    carried.put(Item.NOTHING, true);
    for (Flow.Datum datum : flow.sensitive()) {
      carried.merge(
          new Item(List.of(), datum.table(), datum.name(), datum.sensitivity()),
          datum.proved(),
          Boolean::logicalOr);
    }
    flow.tables()
        .forEach(
            table -> carried.putIfAbsent(new Item(List.of(), table, "", Sensitivity.NONE), false));
    if (flow.destinations().isEmpty()) {
      carried.forEach(
          (item, sure) ->
              deeds.add(
                  new Deed(
                      kind(flow.channel()),
                      item,
                      sure && flow.channel() != Flow.Channel.OTHER,
                      nowhere)));
    }
    int sendings = 0;
    for (Flow.Destination to : destinations()) {
      Site site =
          new Site(
              to.arg(),
              Optional.of(to.span()),
              Optional.empty(),
              Optional.empty(),
              Optional.of(to));
      sendings += carried.size();
      if (sendings > MAX_SENDINGS) {
        deeds.add(new Deed(Kind.UNKNOWN, Item.NOTHING, true, site));
        deeds.add(new Deed(kind(to.channel()), Item.NOTHING, true, nowhere));
        return;
      }
      carried.forEach(
          (item, sure) ->
              deeds.add(
                  new Deed(
                      kind(to.channel()), item, sure && to.channel() != Flow.Channel.OTHER, site)));
    }
  }

  /** A bucket and a key are one place. */
  private List<Flow.Destination> destinations() {
    List<Flow.Destination> all = flow.destinations();
    if (all.size() != 2
        || all.stream().filter(to -> to.arg().equalsIgnoreCase("bucket")).count() != 1) {
      return all;
    }
    int first = all.get(0).arg().equalsIgnoreCase("bucket") ? 0 : 1;
    Flow.Destination bucket = all.get(first);
    Flow.Destination key = all.get(1 - first);
    if (key.channel() != bucket.channel()
        || key.text().contains("://")
        || key.text().contains("..")) {
      return all;
    }
    String url =
        (bucket.text().contains("://") ? "" : "bucket://") + bucket.text() + "/" + key.text();
    return List.of(new Flow.Destination(bucket.channel(), url, bucket.arg(), bucket.span()));
  }

  private static Kind kind(Flow.Channel channel) {
    return switch (channel) {
      case FILE -> Kind.FILE;
      case MAIL -> Kind.MAIL;
      case MESSAGE -> Kind.MESSAGE;
      case UPLOAD -> Kind.UPLOAD;
      case PUBLIC_TABLE -> Kind.PUBLISH;
      case SHELL, OTHER, NONE -> Kind.SHELL;
    };
  }
}
