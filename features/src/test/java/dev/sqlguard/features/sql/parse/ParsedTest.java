package dev.sqlguard.features.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Deadline;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParsedTest {
  private static Parsed parse(String sql, Deadline deadline) {
    return Parsed.all(sql, Dialect.POSTGRESQL, "sql", deadline).get(0);
  }

  @Test
  void mapsTheTreeBackToTheSource() {
    String sql = "SELECT 1 /* a */ FROM s.\"My Table\" t\n\n\nWHERE a = E'it\\'s'";
    Parsed parsed = parse(sql, Deadline.NONE);
    PlainSelect select = (PlainSelect) parsed.tree().orElseThrow();
    EqualsTo filter = (EqualsTo) select.getWhere();

    assertThat(parsed.name((Table) select.getFromItem()).qualified()).isEqualTo("s.My Table");
    assertThat(parsed.token((StringValue) filter.getRightExpression()).text()).isEqualTo("it's");
    assertThat(parsed.span(filter).of(sql)).isEqualTo("a = E'it\\'s'");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4088, 4089, 4090, 10_000})
  void readsAnyLengthAfterAFailedParse(int length) {
    String sql = "SELECT " + "a".repeat(length);

    assertThat(parse("SELECT a FROM WHERE (", Deadline.NONE).tree()).isEmpty();
    assertThat(parse(sql, Deadline.NONE).tree()).map(Object::toString).contains(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          EXPLAIN (ANALYZE) DELETE FROM t | DELETE FROM t
          COPY (SELECT a FROM t) TO STDOUT | SELECT a FROM t
          SELECT a INTO OUTFILE 'x' FROM t | SELECT a FROM t
          EXPORT DATA OPTIONS (uri = 'x') AS SELECT a FROM t | SELECT a FROM t
          """)
  void parsesTheStatementInside(String sql, String inner) {
    assertThat(parse(sql, Deadline.NONE).tree()).map(Object::toString).contains(inner);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT avg(long) FROM sample",
        "SELECT a, FROM statement",
        "WITH final AS (SELECT 1) SELECT * FROM final",
        "INSERT INTO output (a) VALUES (1)",
        "SELECT min(a) OVER (w) FROM t WINDOW w AS (ORDER BY a)"
      })
  void parsesWhatOnlyJsqlParserRefuses(String sql) {
    assertThat(parse(sql, Deadline.NONE).tree()).isPresent();
  }

  @Test
  void stopsWhenTheDeadlinePasses() {
    assertThatThrownBy(() -> parse("SELECT a + 1 FROM t WHERE b = 2", () -> true).tree())
        .isInstanceOf(Deadline.Expired.class);
  }
}
