package dev.sqlguard.features.standing;

import com.google.common.base.Ascii;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Definition;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.WordList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Proves that every effect of an action lies inside one exception. */
public final class Containment {
  private static final Set<String> REACHING = WordList.words(Containment.class, "reaching.txt");
  private static final Set<ObjectKind> CONTAINED =
      Set.of(ObjectKind.TABLE, ObjectKind.COLUMN, ObjectKind.VIEW, ObjectKind.INDEX);

  private static final String PARTITION_OF = "PARTITION OF";

  private final Situation situation;
  private final Allowance allowance;

  private Containment(Situation situation, Allowance allowance) {
    this.situation = situation;
    this.allowance = allowance;
  }

  /** The first exception that holds the whole action; failing that, one that holds part of it. */
  public static Optional<Exemption> of(Situation situation, Flow flow, boolean production) {
    Venue venue = situation.venue();
    String role = situation.request().getContext().getRole().strip();
    return venue.standing().allowances().stream()
        .filter(allowance -> Provisions.among(role, allowance.roles()))
        .filter(allowance -> venue.home().filter(allowance.databases()::contains).isPresent())
        .filter(allowance -> production || !allowance.waives().isEmpty())
        .map(allowance -> new Containment(situation, allowance))
        .filter(Containment::concerned)
        .map(each -> new Exemption(each.allowance, each.obstacle(flow), production))
        .min(Comparator.comparing(exemption -> !exemption.applies()));
  }

  private boolean concerned() {
    return situation.act().effects().stream()
        .filter(effect -> effect.operation().writes())
        .flatMap(effect -> effect.target().stream())
        .anyMatch(
            name ->
                allowance.tables().stream()
                    .anyMatch(
                        tables ->
                            tables.match(name.schema(), name.name(), false)
                                || (name.qualifiers().isEmpty()
                                    && tables.match(tables.schema(), name.name(), false))));
  }

  private Optional<String> obstacle(Flow flow) {
    if (flow.leaves()) {
      return Optional.of("data leaves the database");
    }
    boolean moved = situation.history().stream().anyMatch(past -> past.act().does(Operation.USE));
    if (moved || situation.venue().connected().size() > 1) {
      return Optional.of("it may run on another database or schema");
    }
    return situation.act().scripts().stream().flatMap(this::obstacles).findFirst();
  }

  private Stream<String> obstacles(Script script) {
    if (script.stray()) {
      return Stream.of("its SQL stands in an argument that is not meant for SQL");
    }
    String sql = script.source().text();
    List<Token> tokens = Lexer.tokens(sql, situation.dialect());
    return Stream.concat(
        script.statements().stream().flatMap(statement -> obstacles(statement, sql)),
        Stream.concat(
            IntStream.range(0, tokens.size())
                .mapToObj(at -> wordAt(tokens, at))
                .filter(word -> REACHING.contains(word) || word.equals(PARTITION_OF))
                .map(word -> word + " can reach other objects"),
            // MySQL runs what such a comment holds, and the tokens may not show it.
            Stream.of("/*!", "/*M!")
                .filter(sql::contains)
                .map(it -> "it has a versioned comment")));
  }

  /** PARTITION alone is no sign, since every window function may have it. */
  private static String wordAt(List<Token> tokens, int at) {
    boolean attaches = at > 0 && tokens.get(at).is("OF") && tokens.get(at - 1).is("PARTITION");
    return attaches ? PARTITION_OF : tokens.get(at).key();
  }

  private Stream<String> obstacles(Statement statement, String sql) {
    Stream.Builder<String> found = Stream.builder();
    for (Effect effect : statement.effects()) {
      obstacle(effect, statement, sql).ifPresent(found::add);
    }
    for (RowChange change : statement.shape().changes()) {
      if (!inside(change.table(), sql) || !allowance.operations().contains(change.operation())) {
        found.add("it changes " + change.table().qualified());
      }
    }
    statement.alsoChanges().forEach(table -> found.add("it also changes " + table));
    if (statement.writes()) {
      statement.shape().output().columns().stream()
          .filter(column -> column.sensitivity() != Sensitivity.NONE)
          .forEach(column -> found.add("it copies the sensitive column " + column.column()));
    }
    return found.build();
  }

  private Optional<String> obstacle(Effect effect, Statement statement, String sql) {
    Operation operation = effect.operation();
    if (operation == Operation.TRANSACTION) {
      return Optional.empty();
    }
    if (operation == Operation.UNKNOWN) {
      return Optional.of("some of its effects cannot be known");
    }
    if (!allowance.operations().contains(operation) || !CONTAINED.contains(effect.kind())) {
      return Optional.of("it does not cover " + effect.keyword());
    }
    Optional<Name> target = effect.target();
    if (target.isEmpty() || !inside(target.get(), sql)) {
      return Optional.of(
          target
              .map(name -> name.qualified() + " is not, as written, one of its tables")
              .orElse("the table of " + effect.keyword() + " cannot be told"));
    }
    Optional<String> parent = parentOutside(target.get());
    if (parent.isPresent()) {
      return Optional.of(
          "the rows of " + target.get().qualified() + " are those of " + parent.get());
    }
    String event = Ascii.toLowerCase(operation.name());
    if (situation.catalog().table(target.get().name()).stream()
        .flatMap(table -> table.triggers().stream())
        .anyMatch(trigger -> trigger.events().contains(event))) {
      return Optional.of("it fires a trigger on " + target.get().qualified());
    }
    boolean renames = effect.keyword().contains("RENAME") && effect.kind() != ObjectKind.COLUMN;
    boolean altersOther =
        operation == Operation.ALTER
            && effect.kind() != ObjectKind.TABLE
            && effect.kind() != ObjectKind.COLUMN;
    return (renames || altersOther) && !staysInside(target.get(), statement)
        ? Optional.of("it may give a table a name outside the exception")
        : Optional.empty();
  }

  /** A table beyond the exception, of which this one is a partition or child. */
  private Optional<String> parentOutside(Name table) {
    Catalog catalog = situation.catalog();
    return catalog.tableNames().stream()
        .filter(parent -> catalog.heirs(parent).stream().anyMatch(table.name()::equalsIgnoreCase))
        .filter(parent -> !covers(catalog.definitions("", parent)))
        .findFirst();
  }

  private boolean covers(List<Definition> definitions) {
    return !definitions.isEmpty()
        && definitions.stream()
            .allMatch(
                each ->
                    allowance.tables().stream()
                        .anyMatch(tables -> tables.match(each.schema(), each.name(), false)));
  }

  /** A new name stays in the old one's schema in PostgreSQL; elsewhere it must say so itself. */
  private boolean staysInside(Name old, Statement statement) {
    boolean wholeSchema =
        allowance.tables().stream()
            .anyMatch(tables -> tables.name().equals("*") && tables.match(old.schema(), "", false));
    long renames = count(statement, "RENAME TABLE") + count(statement, "ALTER TABLE RENAME");
    return (wholeSchema && situation.dialect() == Dialect.POSTGRESQL)
        || (renames > 0 && renames == count(statement, "RENAME TO"));
  }

  private static long count(Statement statement, String keyword) {
    return statement.effects().stream().filter(e -> e.keyword().startsWith(keyword)).count();
  }

  private boolean inside(Name table, String sql) {
    List<String> path = table.qualifiers();
    Venue venue = situation.venue();
    boolean here =
        path.size() < 2
            || (path.size() == 2
                && venue.standing().databases().named(path.get(0)).equals(venue.home()));
    boolean quoted = table.span().of(sql).contains("\"");
    boolean elsewhere =
        venue.visits().entrySet().stream()
            .anyMatch(
                visit ->
                    visit.getValue().holds(table)
                        && !allowance.databases().contains(visit.getKey()));
    return here
        && !elsewhere
        && allowance.tables().stream()
            .anyMatch(tables -> tables.match(table.schema(), table.name(), quoted));
  }
}
