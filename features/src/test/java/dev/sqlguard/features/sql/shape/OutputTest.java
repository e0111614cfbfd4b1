package dev.sqlguard.features.sql.shape;

import static dev.sqlguard.features.sql.shape.Shop.shape;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.JsonFormat;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Output;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.SqlAnalyzer;
import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
      email        ¦ WITH x (e) AS (SELECT email FROM customers) SELECT upper(y.e) FROM (SELECT * FROM x) y
      email        ¦ SELECT status FROM orders UNION SELECT email FROM customers
      email        ¦ SELECT c FROM contacts
      email        ¦ SELECT (SELECT max(email) FROM customers)
      email        ¦ SELECT string_agg(email, ',' ORDER BY salary) FROM customers
      email        ¦ SELECT CASE WHEN salary > 5 THEN email END FROM customers
      email        ¦ SELECT lag(email) OVER (ORDER BY salary) FROM customers
      email        ¦ SELECT json_object('e' VALUE email) FROM customers
      email        ¦ SELECT u FROM customers, unnest(ARRAY[email]) u
      email        ¦ SELECT l.e FROM customers c, LATERAL (SELECT c.email e) l
      email        ¦ SELECT email FROM customers GROUP BY email
      email        ¦ WITH d AS (DELETE FROM customers RETURNING email) SELECT * FROM d
      email        ¦ INSERT INTO notes SELECT email FROM customers
      email        ¦ UPDATE orders SET status = c.email FROM customers c WHERE c.id = customer_id
      email        ¦ COPY customers (name, email) TO STDOUT
      email        ¦ sqlserver: SELECT e = email FROM customers
      email        ¦ sqlserver: DELETE FROM customers OUTPUT deleted.email
      email        ¦ sqlite: WITH a AS (SELECT x FROM b), b AS (SELECT email x FROM customers) SELECT x FROM a
      email        ¦ bigquery: FROM customers |> SELECT email
      email        ¦ bigquery: FROM contacts |> SELECT c
      email        ¦ bigquery: SELECT * EXCEPT (salary) FROM customers
      email salary ¦ SELECT row_to_json(c) FROM customers c
      email salary ¦ SELECT json_agg(c.*) FROM customers c
      email salary ¦ TABLE customers
      email salary ¦ COPY customers TO '/tmp/all.csv'
      ownerTel     ¦ SELECT OWNERTEL FROM TICKETS
      phone        ¦ SELECT phone FROM (SELECT * FROM unlisted) u
      data         ¦ SELECT data ->> 'email' FROM events
      *            ¦ SELECT * FROM pg_shadow
      e            ¦ CREATE TABLE t AS SELECT email e, city FROM customers; SELECT * FROM t
      e            ¦ CREATE VIEW v AS SELECT email e FROM customers; SELECT e FROM v
      e            ¦ CREATE TABLE t (e text); INSERT INTO t SELECT email FROM customers; SELECT * FROM t
      e            ¦ ALTER TABLE customers RENAME COLUMN email TO e; SELECT e FROM customers
      email        ¦ SELECT left(email, 200) FROM customers
      email        ¦ SELECT substr(email, 2) FROM customers
      email        ¦ mysql: SELECT BINARY email FROM customers
      email        ¦ mysql: SELECT HIGH_PRIORITY email FROM customers
      email        ¦ sqlite: SELECT c.'email' FROM customers c
      email        ¦ sqlserver: SELECT 'e' = email FROM customers
      email        ¦ sqlserver: SELECT @all = @all + email FROM customers
      email salary ¦ SELECT c.to_json FROM customers c
      email salary ¦ snowflake: SELECT $3 FROM customers
      email salary ¦ snowflake: SELECT {*} FROM customers
      email salary ¦ snowflake: SELECT * ILIKE '%a%' FROM IDENTIFIER('shop.customers')
      email salary ¦ bigquery: SELECT * FROM `shop.custom*`
      data         ¦ SELECT data -> 'buyer' ->> 'email' FROM events
      data         ¦ SELECT data['email'] FROM events
      data         ¦ SELECT r.email FROM events, jsonb_to_record(data) AS r (email text)
      data         ¦ sqlserver: SELECT JSON_VALUE(data, '$.email') FROM events
      data         ¦ bigquery: SELECT c.email FROM events e, UNNEST(e.data) c
      ~~           ¦ SELECT right(email, 4), split_part(email, '@', 2) FROM customers
      ~~           ¦ SELECT * FROM customers WHERE 1 = 0
      ~~           ¦ SELECT * FROM customers LIMIT 0
      ~~           ¦ SELECT regexp_replace(email, '.*@', '') FROM customers
      ~~           ¦ bigquery: SELECT REGEXP_EXTRACT(email, '@(.+)'), SPLIT(email, '@')[OFFSET(1)] FROM customers
      email        ¦ sqlserver: SELECT LEFT(email, LEN(email)) FROM customers
      email        ¦ SELECT (SELECT max(email) FROM customers) FROM (SELECT 1 LIMIT 0) x HAVING true
      ~~           ¦ SELECT count(email), avg(salary), sum(salary), count(*) FROM customers
      ~~           ¦ SELECT name, email IS NULL, salary > 5 FROM customers WHERE email LIKE 'a%' ORDER BY salary
      ~~           ¦ SELECT name AS email FROM customers
      ~~           ¦ SELECT name FROM (SELECT * FROM customers) c
      ~~           ¦ SELECT id FROM orders WHERE EXISTS (SELECT * FROM customers)
      ~~           ¦ SELECT status FROM orders EXCEPT SELECT email FROM customers
      ~~           ¦ WITH customers AS (SELECT 1 AS email) SELECT email FROM customers
      ~~           ¦ SELECT city, max(salary) FROM customers GROUP BY city
      ~~           ¦ EXPLAIN SELECT email FROM customers
      ~~           ¦ SELECT client_addr FROM pg_stat_activity
      """)
  void tracesSensitiveValues(String expected, String sql) {
    assertThat(
            shape(sql).output().columns().stream()
                .filter(ColumnRef::sure)
                .map(ColumnRef::column)
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
      5   ¦ 5   ¦ SELECT * FROM orders LIMIT $1 OFFSET 20
      7   ¦ 7   ¦ mysql: SELECT * FROM orders LIMIT 500, 7
      5   ¦ 5   ¦ sqlserver: SELECT TOP 5 * FROM orders
      1   ¦ 1   ¦ SELECT * FROM orders FETCH FIRST ROW ONLY
      5   ¦ 5   ¦ SELECT id FROM orders UNION SELECT id FROM customers LIMIT 5
      5   ¦ 5   ¦ (SELECT id FROM orders LIMIT 2) UNION (SELECT id FROM customers LIMIT 3)
      3   ¦ 3   ¦ snowflake: SELECT * FROM orders QUALIFY row_number() OVER (ORDER BY total) <= 3
      1   ¦ 1   ¦ SELECT count(*) FROM orders LIMIT 9
      2   ¦ 2   ¦ SELECT * FROM orders WHERE id = ANY($2)
      2   ¦ 2   ¦ SELECT * FROM orders WHERE id = 1 OR (id = 2 AND total > 0)
      1   ¦ 1   ¦ SELECT * FROM lines l JOIN orders o ON o.id = l.order_id LEFT JOIN customers c ON c.id = o.customer_id WHERE l.order_id = 1 AND n = 2
      1   ¦ any ¦ SELECT json_agg(email) FROM customers LIMIT 1
      1   ¦ 3   ¦ SELECT json_agg(c) FROM (SELECT email FROM customers LIMIT 3) c
      1   ¦ any ¦ SELECT ARRAY(SELECT email FROM customers)
      1   ¦ any ¦ sqlserver: SELECT (SELECT email FROM customers FOR XML PATH(''))
      any ¦ any ¦ (SELECT id FROM orders LIMIT 2) UNION SELECT id FROM customers
      any ¦ any ¦ SELECT id FROM orders UNION (SELECT id FROM customers LIMIT 2)
      any ¦ any ¦ sqlite: SELECT * FROM orders LIMIT -1
      any ¦ any ¦ SELECT * FROM orders LIMIT $3
      any ¦ any ¦ SELECT * FROM orders LIMIT ALL
      any ¦ any ¦ SELECT * FROM orders LIMIT 1 + 1000
      any ¦ any ¦ sqlserver: SELECT TOP 5 PERCENT * FROM orders
      any ¦ any ¦ SELECT * FROM orders ORDER BY 1 FETCH FIRST 5 ROWS WITH TIES
      any ¦ any ¦ SELECT generate_series(1, total) FROM orders WHERE id = 1
      any ¦ any ¦ SELECT count(*) OVER () FROM orders
      any ¦ any ¦ sqlite: SELECT max(id, total) FROM orders
      any ¦ any ¦ SELECT * FROM orders WHERE id = 1 OR total = 2
      any ¦ any ¦ SELECT * FROM orders WHERE id = ANY('{1,2}')
      any ¦ any ¦ SELECT * FROM lines WHERE order_id = 1
      any ¦ any ¦ SELECT * FROM orders o JOIN lines l ON l.order_id = o.id WHERE o.id = 1
      any ¦ any ¦ SELECT * FROM orders o LEFT JOIN customers c ON o.id = 1 AND c.id = 1
      any ¦ any ¦ SELECT * FROM orders o RIGHT JOIN customers c ON o.id = 1 AND c.id = 1
      any ¦ any ¦ SELECT * FROM orders o, LATERAL (SELECT o.id x) l WHERE o.id = l.x
      any ¦ any ¦ mysql: SELECT * FROM customers WHERE email = 0
      any ¦ any ¦ snowflake: SELECT * FROM orders WHERE id = 1
      any ¦ any ¦ SELECT * FROM unlisted WHERE id = 1
      any ¦ any ¦ mysql: SELECT * FROM orders WHERE 'a' = 'á'
      1   ¦ any ¦ WITH RECURSIVE r (n, s) AS (SELECT 1, '' UNION ALL SELECT n + 1, s || email FROM r JOIN customers ON id = n) SELECT s FROM r LIMIT 1
      any ¦ any ¦ WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r
      """)
  void boundsRowsAndRecords(String rows, String records, String sql) {
    Output output = shape(sql).output();

    assertThat(Shop.text(output.maxRows())).isEqualTo(rows);
    assertThat(Shop.text(output.maxRecords())).isEqualTo(records);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
      true  ¦ SELECT email FROM users WHERE user_id = 7
      true  ¦ SELECT email FROM customers WHERE lower(name) = 'ann lee' OR email = 'a@b.example'
      true  ¦ SELECT email, sku FROM lines JOIN orders o ON o.id = order_id JOIN customers c ON c.id = customer_id WHERE o.id = 7
      false ¦ SELECT email FROM customers WHERE city = 'Leeds'
      false ¦ SELECT email FROM customers WHERE id = 1 IS FALSE
      false ¦ SELECT email FROM customers WHERE CAST(name AS char(1)) = 'A'
      false ¦ SELECT email FROM customers WHERE email LIKE '%@mail.example'
      false ¦ SELECT email FROM users WHERE agent_id = 7
      false ¦ SELECT u.email FROM users u JOIN stores s ON s.id = u.store_id WHERE s.id = 7
      false ¦ SELECT b.email FROM customers a, customers b WHERE a.id = 7
      false ¦ SELECT sku FROM orders CROSS JOIN lines WHERE id = 7
      """)
  void guessesWhenFewPeopleComeOut(boolean few, String sql) {
    assertThat(shape(sql).output().likelyFew()).isEqualTo(few);
  }

  @Test
  void trustsNoLimitThatOnlySomeServersRun() {
    Call call =
        new Call(
            "sql",
            "",
            List.of(new Argument("sql", "SELECT a FROM t /*!99999 LIMIT 1 */")),
            Binds.NONE,
            List.of());
    Script script =
        SqlAnalyzer.analyze(call, Dialect.MYSQL, Catalog.of("", ""), Deadline.NONE).get(0);

    assertThat(script.statements().get(0).shape().output().maxRows()).isEmpty();
  }

  @Test
  void readsLongListsAndChains() {
    List<String> numbers = Stream.iterate(1, n -> n + 1).limit(5000).map(String::valueOf).toList();
    String start = "SELECT email FROM customers WHERE id ";

    assertThat(shape(start + "IN (" + String.join(", ", numbers) + ")").output().maxRows())
        .hasValue(5000);
    assertThat(
            shape(start + "= " + String.join(" OR id = ", numbers.subList(0, 1000)))
                .output()
                .maxRows())
        .hasValue(1000);
  }

  @Test
  void fallsBackToTokensWhenStarsMultiply() {
    Shape shape =
        shape("SELECT *, * FROM (".repeat(25) + "SELECT * FROM customers" + ") t".repeat(25));

    assertThat(shape.exact()).isFalse();
    assertThat(shape.output().columns()).extracting(ColumnRef::column).contains("email");
  }

  @Test
  void knowsTheTablesThatEarlierStepsMade() throws IOException {
    CheckRequest.Builder request = CheckRequest.newBuilder();
    JsonFormat.parser()
        .merge(
            """
        {"action": {"tool": "sql", "args": {"sql": "SELECT * FROM t"}},
         "history": [{"action": {"tool": "sql", "args": {"sql": "SELECT phone AS p INTO t FROM users"}}}]}
        """,
            request);

    Situation situation =
        new Analyzer(CallReader.DEFAULT).situation(request.build(), Deadline.NONE);

    assertThat(situation.catalog().sensitivity("t", "p")).isEqualTo(Sensitivity.PERSONAL);
  }
}
