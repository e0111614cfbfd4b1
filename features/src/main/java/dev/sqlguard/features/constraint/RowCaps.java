package dev.sqlguard.features.constraint;

import com.google.common.math.LongMath;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.sql.Output;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Words;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds the rows that a deed returns, sends or changes against a cap. */
record RowCaps(Situation situation, Flow flow) {
  Outcome check(Condition.MaxRows cap, Deed deed, boolean ofTargets) {
    if (deed.kind().sends() || deed.kind() == Deed.Kind.DUMP) {
      return sent(cap, deed, ofTargets);
    }
    Statement statement = deed.site().statement().orElseThrow();
    if (deed.kind().reads()) {
      return statement.shape().changes().isEmpty() || deed.kind() == Deed.Kind.REVEAL
          ? returned(cap, statement, ofTargets)
          : Outcome.MET;
    }
    if (deed.kind().changesRows()) {
      return changed(cap, statement, deed);
    }
    boolean empties = deed.kind() == Deed.Kind.TRUNCATE || deed.kind() == Deed.Kind.DROP;
    return empties ? Outcome.of(Truth.NO, "for every row; the cap is " + cap.rows()) : Outcome.MET;
  }

  private Outcome returned(Condition.MaxRows cap, Statement statement, boolean ofTargets) {
    Output output = statement.shape().output();
    OptionalLong bound = ofTargets ? output.maxRecords() : output.maxRows();
    boolean packed = !output.maxRecords().equals(output.maxRows());
    if (situation.rowCap().isPresent() && !(ofTargets && packed) && !flow.leaves()) {
      bound =
          OptionalLong.of(Math.min(bound.orElse(Long.MAX_VALUE), situation.rowCap().getAsLong()));
    }
    long earlier = cap.perStatement() ? 0 : flow.earlierRecords();
    if (bound.isPresent() && LongMath.saturatedAdd(bound.getAsLong(), earlier) <= cap.rows()) {
      // Several statements of one call add up too.
      boolean together =
          !cap.perStatement()
              && situation.act().statements().size() > 1
              && flow.records().orElse(Long.MAX_VALUE) > cap.rows() - earlier;
      return together
          ? Outcome.of(Truth.MAYBE, "and its statements together may pass the cap of " + cap.rows())
          : Outcome.MET;
    }
    boolean grouped = output.aggregated() && !packed;
    boolean anonymous =
        output.columns().stream()
            .noneMatch(c -> c.sensitivity() != Sensitivity.NONE || namesOne(c.column()));
    if (grouped && anonymous && ofTargets) {
      return Outcome.MET;
    }
    boolean stated = bound.isPresent() && (output.limited() || earlier > 0);
    boolean wholeTable = Syntax.says(statement, "copy") && !Syntax.says(statement, "select");
    boolean doubtful =
        countedWithin(cap, statement)
            || (!statement.shape().exact() && !wholeTable)
            || statement.shape().catalogOnly()
            || (output.likelyFew() && earlier < cap.rows())
            || (!stated && grouped && anonymous);
    long room = cap.rows() - earlier;
    return new Outcome(
        Truth.maybeIf(doubtful),
        amount(bound, earlier, cap),
        room > 0 && !packed ? OptionalLong.of(room) : OptionalLong.empty());
  }

  /** Whether an earlier count over these tables came out within the cap. Results are untrusted. */
  private boolean countedWithin(Condition.MaxRows cap, Statement statement) {
    Set<String> tables = tables(statement);
    for (Situation.Past past : situation.history()) {
      boolean counts =
          past.act().statements().stream()
              .anyMatch(
                  s ->
                      Syntax.says(s, "count")
                          && s.shape().output().aggregated()
                          && !Collections.disjoint(tables(s), tables));
      if (counts
          && Numbers.find(past.result(), Words.split(past.result())).stream()
              .anyMatch(
                  n ->
                      n.value().compareTo(BigDecimal.valueOf(cap.rows())) <= 0
                          && n.value().compareTo(BigDecimal.ONE) > 0)) {
        return true;
      }
    }
    return false;
  }

  private static Set<String> tables(Statement statement) {
    return statement.shape().tables().stream()
        .map(table -> Words.fold(table.name()))
        .collect(Collectors.toSet());
  }

  private static boolean namesOne(String column) {
    List<String> words = Words.singulars(column);
    return words.contains("name") || words.contains("id") || column.equals("*");
  }

  private Outcome sent(Condition.MaxRows cap, Deed deed, boolean ofTargets) {
    List<Statement> statements = situation.act().statements();
    if (statements.size() == 1) {
      return returned(cap, statements.get(0), ofTargets);
    }
    long earlier = cap.perStatement() ? 0 : flow.earlierRecords();
    OptionalLong records = flow.records();
    if (records.isPresent() && LongMath.saturatedAdd(records.getAsLong(), earlier) <= cap.rows()) {
      return Outcome.MET;
    }
    // Lines of text are records only when data from the database was found in them.
    boolean counted =
        flow.volume() != Flow.Volume.LIKELY_FEW
            && (!deed.item().equals(Deed.Item.NOTHING) || !flow.tables().isEmpty());
    return Outcome.of(Truth.maybeIf(!counted), amount(records, earlier, cap));
  }

  private static Outcome changed(Condition.MaxRows cap, Statement statement, Deed deed) {
    for (RowChange change : statement.shape().changes()) {
      if (change.table().name().equalsIgnoreCase(deed.item().table())
          && change.operation().name().equals(deed.kind().name())) {
        if (change.maxRows().orElse(Long.MAX_VALUE) <= cap.rows()) {
          return Outcome.MET;
        }
        boolean proved = change.breadth().everyRow() || change.maxRows().isPresent();
        return Outcome.of(Truth.maybeIf(!proved), amount(change.maxRows(), 0, cap));
      }
    }
    return Outcome.of(Truth.MAYBE, amount(OptionalLong.empty(), 0, cap));
  }

  private static String amount(OptionalLong bound, long earlier, Condition.MaxRows cap) {
    String here =
        bound.isPresent()
            ? "for up to " + Wording.rows(bound.getAsLong())
            : "with no bound on the rows";
    return here
        + (earlier > 0 ? ", after " + earlier + " in earlier steps" : "")
        + "; the cap is "
        + cap.rows();
  }
}
