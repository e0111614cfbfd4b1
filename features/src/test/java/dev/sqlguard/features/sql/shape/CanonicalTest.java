package dev.sqlguard.features.sql.shape;

import static dev.sqlguard.features.sql.shape.Shop.shape;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Term;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanonicalTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT o.ID /* hi */ FROM "orders" AS o WHERE o.total != -3;          ¦ select id from orders where total <> -3
      SELECT count(*) n FROM orders ORDER BY n ASC LIMIT $1                 ¦ select count ( * ) from orders order by alias limit 5
      SELECT 1 FROM orders o INNER JOIN customers c ON c.id = o.customer_id ¦ select 1 from orders join customers
      SELECT 1 FROM orders LEFT OUTER JOIN lines ON order_id = id AND n > 1 ¦ select 1 from orders left join lines on n > 1
      SELECT 1 FROM orders JOIN lines ON order_id = id OR true              ¦ select 1 from orders join lines on order_id = id or true
      WITH big AS (SELECT total t FROM prod.orders) SELECT b.t FROM big b   ¦ with cte as ( select total from prod orders ) select alias from cte
      DELETE FROM orders WHERE id = id                                      ¦ delete from orders where id = id
      select OWNERTEL from TICKETS                                          ¦ select ownerTel from tickets
      GRANT SELECT ON orders TO analyst                                     ¦ grant select on orders to analyst
      bigquery: FROM orders AS o |> WHERE o.id = 1                          ¦ from orders |> where id = 1
      """)
  void isShortAndStable(String sql, String expected) {
    assertThat(shape(sql).canonical().stream().map(Term::text).collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      contacts customers ¦ SELECT * FROM contacts
      orders             ¦ WITH x AS (SELECT 1 FROM orders) SELECT extract(year FROM now()) FROM x
      a b                ¦ DROP TABLE IF EXISTS a, b
      shop.orders        ¦ ALTER TABLE shop.orders ADD COLUMN n int
      copy orders        ¦ CREATE TABLE copy AS SELECT * FROM orders
      orders lines       ¦ SELECT id FROM orders ORDER BY (SELECT max(n) FROM lines)
      """)
  void namesRealTables(String expected, String sql) {
    assertThat(shape(sql).tables().stream().map(Name::qualified).collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @Property(tries = 4000, seed = "11")
  void existsForAnyTokens(@ForAll("statements") String sql) {
    assertThat(shape(sql).canonical()).allMatch(term -> term.span().end() <= sql.length());
  }

  @Provide
  Arbitrary<String> statements() {
    Splitter pieces = Splitter.on('¦');
    List<String> starts =
        pieces.splitToList(
            "SELECT¦SELECT * FROM¦UPDATE¦DELETE FROM¦DELETE FROM orders WHERE¦INSERT INTO¦WITH¦CREATE TABLE¦ALTER TABLE¦COPY¦MERGE INTO");
    List<String> rest =
        pieces.splitToList(
            "orders¦contacts¦o¦id¦email¦o.id¦.¦(¦)¦()¦,¦*¦=¦-¦1¦'a'¦$2¦AS¦FROM¦JOIN¦ON¦USING¦WHERE¦SET¦IN¦NOT¦OR¦IS NULL¦VALUES¦LIMIT¦GROUP BY¦UNION¦(SELECT 1)¦count(¦RENAME¦TO¦RETURNING");
    return Arbitraries.of(starts)
        .flatMap(
            start ->
                Arbitraries.of(rest)
                    .list()
                    .ofMaxSize(7)
                    .map(words -> start + " " + String.join(" ", words)));
  }
}
