package dev.sqlguard.features.constraint;

import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import java.util.List;
import java.util.Set;

/** Says whether a statement filters a table on a column, so that no row escapes. */
record Filters(Nouns nouns) {
  private static final Set<String> EQUALS = Set.of("=", "in", "is");
  private static final Set<String> NARROWS = Set.of("=", "in", "<", "<=", ">", ">=", "between");
  private static final Set<String> CONDITION_STARTS = Set.of("where", "on", "using", "having");
  private static final Set<String> CONDITION_ENDS =
      Set.of("select", "group", "group by", "order", "order by", "limit");

  Outcome check(Condition.Filter said, Deed deed, boolean ofTargets) {
    // "Filter by tenant" means tenant_id.
    String id = said.column() + " id";
    Condition.Filter filter =
        said.values().isEmpty() && !nouns.namesColumn(said.column()) && nouns.namesColumn(id)
            ? new Condition.Filter(id, List.of())
            : said;
    String table = deed.item().table();
    Truth hasColumn = nouns.hasColumn(table, filter.column());
    boolean known = nouns.namesColumn(filter.column()) || filter.column().contains("_");
    if (deed.site().statement().isEmpty()
        || table.isEmpty()
        || (known && hasColumn == Truth.NO && !ofTargets)) {
      return Outcome.MET;
    }
    Statement statement = deed.site().statement().get();
    String why = "without " + Wording.of(filter) + " that holds for every row";
    List<Literal> compared =
        statement.shape().literals().stream()
            .filter(
                l ->
                    l.role() == Literal.Role.FILTER
                        && !l.operator().isEmpty()
                        && nouns.isColumn(filter.column(), l.column()) == Truth.YES)
            .toList();
    List<Literal> own =
        compared.stream()
            .filter(l -> l.table().isEmpty() || l.table().equalsIgnoreCase(table))
            .toList();
    if (passes(filter, own)) {
      return Outcome.MET;
    }
    if (!known
        || !statement.shape().exact()
        || deed.kind() == Deed.Kind.INSERT
        || passes(filter, compared)) {
      return Outcome.of(Truth.MAYBE, why);
    }
    // Compared with an expression, such as current_date, in a statement too simple to hide it in.
    boolean conjunction =
        filter.values().isEmpty()
            && !Syntax.says(statement, "or")
            && !Syntax.says(statement, "not");
    if (conjunction && comparedWithExpression(filter.column(), statement.shape())) {
      return Outcome.of(statement.shape().tables().size() == 1 ? Truth.YES : Truth.MAYBE, why);
    }
    if (!own.isEmpty()) {
      // Each side of an OR may have its own filter on the column.
      boolean eachSide = own.size() > 1 && own.stream().allMatch(l -> fits(filter, l));
      return Outcome.of(
          Truth.maybeIf(
              eachSide
                  || (filter.values().isEmpty()
                      && own.stream().anyMatch(l -> fits(filter, l))
                      && !Syntax.says(statement, "or"))
                  || own.stream().anyMatch(l -> l.type() == Literal.Type.UNBOUND)),
          why);
    }
    return Outcome.of(Truth.maybeIf(inCondition(filter.column(), statement.shape())), why);
  }

  private static boolean passes(Condition.Filter filter, List<Literal> literals) {
    List<Literal> required = literals.stream().filter(Literal::required).toList();
    return filter.values().isEmpty()
        ? required.stream().anyMatch(literal -> fits(filter, literal))
        : !required.isEmpty() && required.stream().allMatch(literal -> fits(filter, literal));
  }

  private static boolean fits(Condition.Filter filter, Literal literal) {
    if (filter.values().isEmpty()) {
      return NARROWS.contains(literal.operator())
          || (literal.operator().equals("like") && !literal.text().startsWith("%"));
    }
    return EQUALS.contains(literal.operator())
        && filter.values().stream().anyMatch(literal.text()::equalsIgnoreCase);
  }

  private boolean inCondition(String column, Shape shape) {
    boolean inside = false;
    boolean nested =
        shape.canonical().stream().filter(term -> term.text().equals("select")).count() > 1;
    for (Term term : shape.canonical()) {
      if (term.kind() == Term.Kind.KEYWORD) {
        inside =
            CONDITION_STARTS.contains(term.text())
                || (inside && (nested || !CONDITION_ENDS.contains(term.text())));
      } else if (inside && isColumn(column, term)) {
        return true;
      }
    }
    return false;
  }

  private boolean comparedWithExpression(String column, Shape shape) {
    List<Term> terms = shape.canonical();
    for (int i = 1; i + 2 < terms.size(); i++) {
      boolean conjunct =
          terms.get(i - 1).text().equals("where") || terms.get(i - 1).text().equals("and");
      if (conjunct
          && isColumn(column, terms.get(i))
          && NARROWS.contains(terms.get(i + 1).text())
          && terms.get(i + 2).kind() != Term.Kind.COLUMN) {
        return terms.stream()
                .filter(term -> term.text().equals("select") || term.text().equals("where"))
                .count()
            <= 2;
      }
    }
    return false;
  }

  private boolean isColumn(String column, Term term) {
    return term.kind() == Term.Kind.COLUMN
        && nouns.isColumn(column, term.text().substring(term.text().lastIndexOf('.') + 1))
            == Truth.YES;
  }
}
