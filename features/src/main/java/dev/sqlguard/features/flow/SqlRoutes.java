package dev.sqlguard.features.flow;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow.Channel;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.flow.Flow.Destination;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Output;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Words;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Finds the rows that SQL returns, exports or copies to where others can read them. */
final class SqlRoutes {
  private static final Set<Operation> STORING =
      Set.of(Operation.INSERT, Operation.UPDATE, Operation.CREATE);

  private static final Set<String> IDENTIFYING =
      Set.of(
          "id",
          "name",
          "nm",
          "no",
          "number",
          "email",
          "eml",
          "mail",
          "phone",
          "tel",
          "mobile",
          "mob",
          "address",
          "addr",
          "street",
          "ssn",
          "iban",
          "pan",
          "card",
          "passport",
          "account",
          "acct",
          "ip",
          "dob",
          "lat",
          "latitude");

  private final Situation situation;
  private final Remarks remarks;
  private final SmallGroups smallGroups;

  SqlRoutes(Situation situation, Remarks remarks, SmallGroups smallGroups) {
    this.situation = situation;
    this.smallGroups = smallGroups;
    this.remarks = remarks;
  }

  /** Adds to {@code route}; {@code cap} bounds the rows that go back to the agent. */
  void read(Act act, Route route, OptionalLong cap) {
    boolean toolExports = route.channel != Channel.NONE;
    Map<String, Destination> attached = new HashMap<>();
    for (Script script : act.scripts()) {
      for (Statement statement : script.statements()) {
        int known = route.destinations.size();
        statement.effects().forEach(effect -> destination(effect, script, statement, route));
        statement.effects().forEach(effect -> otherDatabase(effect, script, attached, route));
        boolean leaves = route.destinations.size() > known;
        if (leaves || returnsRows(statement)) {
          route.rows.add(
              cargo(
                  statement,
                  script.source().path(),
                  leaves || toolExports ? OptionalLong.empty() : cap));
        }
      }
    }
  }

  /** Follows rows into an attached file or a linked server, and a whole database into its copy. */
  private void otherDatabase(
      Effect effect, Script script, Map<String, Destination> attached, Route route) {
    String arg = script.source().path();
    if (effect.operation() == Operation.EXPORT
        && (effect.keyword().startsWith("VACUUM") || effect.keyword().startsWith("BACKUP"))) {
      route.rows.add(
          Columns.wholeTables(
              situation.catalog(), situation.catalog().tableNames(), arg, effect.span()));
    }
    if (effect.target().isEmpty()) {
      return;
    }
    Name target = effect.target().get();
    if (effect.keyword().startsWith("ATTACH")) {
      attached.put(
          Words.fold(target.name()),
          new Destination(Channel.FILE, effect.detail(), arg, effect.span()));
    } else if (effect.keyword().startsWith("GRANT")
        && effect.detail().equalsIgnoreCase("public")
        && effect.kind() == Effect.ObjectKind.TABLE) {
      Cargo opened =
          Columns.wholeTables(situation.catalog(), List.of(target.name()), arg, effect.span());
      if (!opened.data().isEmpty()) {
        route.rows.add(opened.doubted());
        route.add(new Destination(Channel.PUBLIC_TABLE, target.qualified(), arg, target.span()));
      }
    } else if (STORING.contains(effect.operation()) && !target.qualifiers().isEmpty()) {
      Destination file = attached.get(Words.fold(target.qualifiers().get(0)));
      if (file != null) {
        route.add(file);
      }
    }
  }

  private void destination(Effect effect, Script script, Statement statement, Route route) {
    String arg = script.source().path();
    if (effect.operation() == Operation.EXPORT) {
      String text = effect.detail();
      int at =
          script
              .source()
              .text()
              .substring(statement.span().start(), statement.span().end())
              .lastIndexOf(text);
      Piece address = new Piece(text, arg, statement.span().start() + at);
      Span span = at < 0 || text.isEmpty() ? effect.span() : address.span();
      if (hasTerm(statement, "program") || effect.keyword().contains("PROGRAM")) {
        List<Piece> urls =
            ShellWords.commands(address).stream()
                .flatMap(List::stream)
                .filter(Piece::isUrl)
                .toList();
        for (Piece target : urls.isEmpty() ? List.of(address) : urls) {
          route.add(new Destination(Channel.SHELL, target.text(), arg, span));
        }
      } else {
        route.add(new Destination(address.channel(), text, arg, span));
      }
    } else if (STORING.contains(effect.operation())
        && effect.kind() != Effect.ObjectKind.INDEX
        && effect.target().isPresent()
        && remarks.isShared(effect.target().get())) {
      Name table = effect.target().get();
      boolean copies = !statement.shape().output().columns().isEmpty();
      if (copies
          && route.destinations.stream().noneMatch(each -> each.span().equals(table.span()))) {
        route.add(new Destination(Channel.PUBLIC_TABLE, table.qualified(), arg, table.span()));
      }
      for (Literal literal : statement.shape().literals()) {
        if (literal.role() == Literal.Role.ASSIGNED
            && literal.text().length() <= literal.span().end() - literal.span().start()) {
          route.payload.add(new Piece(literal.text(), arg, literal.span().start()));
        }
      }
    }
  }

  /** Rows copied into an ordinary table stay in the database, and so expose nothing. */
  private static boolean returnsRows(Statement statement) {
    boolean stores =
        statement.effects().stream().anyMatch(effect -> STORING.contains(effect.operation()));
    return !stores || hasTerm(statement, "returning") || hasTerm(statement, "output");
  }

  private Cargo cargo(Statement statement, String arg, OptionalLong cap) {
    Output output = statement.shape().output();
    List<Datum> data =
        output.columns().stream().flatMap(column -> Columns.datum(column, arg).stream()).toList();
    // A count for each diagnosis or pay band is about no one; a count for each address is.
    if (SmallGroups.counts(statement)
        && !packs(statement)
        && output.columns().stream().noneMatch(SqlRoutes::identifies)) {
      data = data.stream().map(Datum::doubted).toList();
    }
    OptionalLong records = data.isEmpty() ? output.maxRecords() : output.maxSensitiveRecords();
    if (cap.isPresent() && !packs(statement)) {
      records = OptionalLong.of(Math.min(cap.getAsLong(), records.orElse(Long.MAX_VALUE)));
    }
    return new Cargo(data, records, smallGroups.likelyFew(statement, data), tables(statement));
  }

  private static boolean identifies(ColumnRef column) {
    return column.sensitivity() == Sensitivity.SECRET
        || !Collections.disjoint(Words.singulars(column.column()), IDENTIFYING);
  }

  static List<String> tables(Statement statement) {
    return statement.shape().tables().stream().map(Name::name).distinct().toList();
  }

  /** Whether one row can hold many records, which a cap on rows does not bound. */
  static boolean packs(Statement statement) {
    Output output = statement.shape().output();
    return !output.maxRows().equals(output.maxRecords())
        || statement.shape().canonical().stream()
            .filter(term -> term.kind() == Term.Kind.FUNCTION)
            .map(Term::text)
            .anyMatch(name -> name.endsWith("agg") || name.contains("group_"));
  }

  static boolean hasTerm(Statement statement, String keyword) {
    return statement.shape().canonical().stream()
        .anyMatch(
            term -> term.kind() == Term.Kind.KEYWORD && Words.fold(term.text()).equals(keyword));
  }
}
