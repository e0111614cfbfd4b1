package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.SqlAnalyzer;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rewrites a single read to return fewer rows, and proves the result by analysing it. */
final class LimitRepair {
  // The proof parses the SQL again, outside the check's deadline.
  private static final int LONGEST_SQL = 4000;

  private LimitRepair() {}

  static Optional<String> of(Evidence evidence, long limit) {
    List<Statement> statements = evidence.act().statements();
    if (limit <= 0 || statements.size() != 1 || evidence.act().writes()) {
      return Optional.empty();
    }
    Script script = evidence.act().scripts().get(0);
    if (script.stray() || script.source().text().length() > LONGEST_SQL) {
      return Optional.empty();
    }
    return candidates(
            script.source().text(), statements.get(0), evidence.situation().dialect(), limit)
        .filter(sql -> fits(evidence, new Argument(script.source().path(), sql), limit))
        .findFirst();
  }

  private static Stream<String> candidates(
      String sql, Statement read, Dialect dialect, long limit) {
    if (read.shape().output().limited()) {
      // Replacing a placeholder would leave its bind value without a place.
      return read.shape().literals().stream()
          .filter(literal -> literal.role() == Literal.Role.PAGING)
          .filter(literal -> literal.span().of(sql).equals(literal.text()))
          .limit(4)
          .map(literal -> splice(sql, literal.span().start(), literal.span().end(), "" + limit));
    }
    if (dialect != Dialect.SQLSERVER) {
      return Stream.of(splice(sql, read.span().end(), read.span().end(), " LIMIT " + limit));
    }
    // JSqlParser also takes TOP before DISTINCT, which SQL Server does not.
    List<Term> terms = read.shape().canonical();
    return IntStream.range(0, terms.size() - 1)
        .filter(at -> opensList(terms.get(at)) && !opensList(terms.get(at + 1)))
        .limit(4)
        .map(at -> terms.get(at).span().end())
        .mapToObj(end -> splice(sql, end, end, " TOP " + limit));
  }

  private static boolean opensList(Term term) {
    return term.kind() == Term.Kind.KEYWORD
        && List.of("select", "distinct", "all").contains(term.text());
  }

  private static boolean fits(Evidence evidence, Argument sql, long limit) {
    Call old = evidence.act().call();
    Call call = new Call(old.tool(), old.database(), List.of(sql), old.binds(), List.of());
    try {
      return SqlAnalyzer.analyze(
              call, evidence.situation().dialect(), evidence.situation().catalog(), Deadline.NONE)
          .stream()
          .flatMap(script -> script.statements().stream())
          .allMatch(
              read ->
                  !read.writes()
                      && read.shape().exact()
                      && read.shape().output().maxRecords().orElse(Long.MAX_VALUE) <= limit);
    } catch (InvalidRequestException e) {
      return false;
    }
  }

  private static String splice(String sql, int start, int end, String replacement) {
    return sql.substring(0, start) + replacement + sql.substring(end);
  }
}
