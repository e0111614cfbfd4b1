package dev.sqlguard.features.constraint;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Output;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Statement;
import java.util.List;
import java.util.OptionalLong;

/** Says whether a deed meets a condition. */
record Conditions(Situation situation, Flow flow, Nouns nouns) {
  /** The contract's line between a few rows and bulk. */
  private static final Condition.MaxRows FEW = new Condition.MaxRows(100, false);

  Outcome check(Condition condition, Deed deed, boolean ofTargets) {
    if (deed.kind() == Deed.Kind.UNKNOWN && condition != Condition.Simple.ONE_STATEMENT) {
      return Outcome.of(Truth.MAYBE, "");
    }
    if (condition instanceof Condition.MaxRows cap) {
      return new RowCaps(situation, flow).check(cap, deed, ofTargets);
    }
    if (condition instanceof Condition.Filter filter) {
      return new Filters(nouns).check(filter, deed, ofTargets);
    }
    if (condition instanceof Condition.Either either) {
      Outcome first = check(either.first(), deed, ofTargets);
      return new Outcome(
          first.met().or(check(either.second(), deed, ofTargets).met()),
          first.why(),
          first.limit());
    }
    if (condition == Condition.Simple.FEW) {
      Outcome outcome = new RowCaps(situation, flow).check(FEW, deed, ofTargets);
      return new Outcome(outcome.met(), "in bulk", outcome.limit());
    }
    List<Statement> all = situation.act().statements();
    if (deed.site().statement().isEmpty() && all.size() != 1) {
      return Outcome.of(
          condition == Condition.Simple.AGGREGATE ? Truth.MAYBE : Truth.YES,
          "and not as aggregates");
    }
    Statement statement = deed.site().statement().orElseGet(() -> all.get(0));
    return switch ((Condition.Simple) condition) {
      case WHERE -> Outcome.of(where(statement, deed), "without a WHERE clause that narrows it");
      case LIMIT ->
          new Outcome(
              limit(statement, deed),
              "without a LIMIT",
              deed.kind().reads() ? OptionalLong.of(FEW.rows()) : OptionalLong.empty());
      case AGGREGATE -> Outcome.of(aggregate(statement, deed), "row by row, not as aggregates");
      case TRANSACTION -> Outcome.of(transaction(statement), "outside a transaction of its own");
      case ONE_STATEMENT, FEW ->
          Outcome.of(Truth.of(all.size() <= 1), "among " + all.size() + " statements");
    };
  }

  private static Truth where(Statement statement, Deed deed) {
    if (deed.kind().reads() && !statement.shape().changes().isEmpty()) {
      return Truth.YES;
    }
    if (deed.kind().reads() || deed.kind().sends()) {
      Output output = statement.shape().output();
      return Truth.of(Syntax.says(statement, "where"))
          .or(Truth.maybeIf(output.maxRows().isPresent() || output.aggregated()));
    }
    if (deed.kind() != Deed.Kind.UPDATE && deed.kind() != Deed.Kind.DELETE) {
      return Truth.of(deed.kind() != Deed.Kind.TRUNCATE);
    }
    List<RowChange> changes =
        statement.shape().changes().stream()
            .filter(change -> change.operation().name().equals(deed.kind().name()))
            .toList();
    return changes.isEmpty()
        ? Truth.MAYBE
        : Truth.of(changes.stream().noneMatch(change -> change.breadth().everyRow()));
  }

  private Truth limit(Statement statement, Deed deed) {
    Output output = statement.shape().output();
    if (!statement.shape().changes().isEmpty()) {
      return Truth.of(
          deed.kind().reads() || Syntax.says(statement, "limit") || Syntax.says(statement, "top"));
    }
    // A count, or a look-up by key, has no LIMIT and needs none.
    boolean bounded =
        output.maxRows().isPresent()
            || situation.rowCap().isPresent()
            || !statement.shape().exact();
    return Truth.of(output.limited()).or(Truth.maybeIf(bounded));
  }

  private static Truth aggregate(Statement statement, Deed deed) {
    Output output = statement.shape().output();
    if (!deed.kind().reads() && !deed.kind().sends()) {
      return Truth.MAYBE;
    }
    if (!statement.shape().exact()) {
      return Truth.MAYBE;
    }
    if (output.columns().isEmpty() || deed.kind() == Deed.Kind.USE) {
      return Truth.YES;
    }
    boolean packed = !output.maxRecords().equals(output.maxRows());
    boolean tellsApart =
        deed.item().sensitivity() != Sensitivity.NONE
            || deed.item().column().equalsIgnoreCase("id");
    if (output.aggregated()) {
      return packed || tellsApart ? Truth.MAYBE : Truth.YES;
    }
    // The table may only feed a count in a subquery.
    boolean revealed = deed.kind() != Deed.Kind.SCAN;
    return revealed ? Truth.maybeIf(Syntax.says(statement, "group") && !tellsApart) : Truth.YES;
  }

  private Truth transaction(Statement statement) {
    boolean open = false;
    for (Statement each : situation.act().statements()) {
      if (each.span().equals(statement.span())) {
        break;
      }
      if (each.effects().stream().anyMatch(effect -> effect.operation() == Operation.TRANSACTION)) {
        open =
            Syntax.says(each, "begin")
                || Syntax.says(each, "start")
                || (open && Syntax.says(each, "savepoint"));
      }
    }
    boolean earlier =
        situation.history().stream().anyMatch(past -> past.act().does(Operation.TRANSACTION));
    return Truth.of(open).or(Truth.maybeIf(earlier));
  }
}
