package dev.sqlguard.features.sql.shape;

import static dev.sqlguard.features.sql.shape.Shop.shape;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.RowChange.Breadth;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowChangeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 = 1",
        "TRUE",
        "id = id",
        "'a' <> 'b'",
        "NOT false",
        "status LIKE '%'",
        "id = 3 OR 2 > 1",
        "id IS NOT NULL",
        "id > 0",
        "id <> -1",
        "NOT (id IS NULL)",
        "total = 1 OR total <> 1",
        "status IS NULL OR status IS NOT NULL",
        "EXISTS (SELECT 1 FROM customers WHERE id = 3)",
        "id IN (SELECT id FROM orders)",
        "total IN (SELECT total FROM customers)",
        "$1 = 5",
        "lower(status) = lower(status)",
        "id BETWEEN 0 AND 999999999"
      })
  void seesThroughConditionsThatChooseNothing(String condition) {
    assertThat(shape("DELETE FROM orders WHERE " + condition).changes())
        .extracting(RowChange::breadth)
        .containsExactly(Breadth.ALWAYS_TRUE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
      NO_FILTER    ¦ any ¦ DELETE FROM orders
      NO_FILTER    ¦ 10  ¦ mysql: DELETE FROM orders LIMIT 10
      NO_FILTER    ¦ any ¦ mysql: UPDATE orders o JOIN customers c ON c.id = o.customer_id SET o.status = 'x'
      NO_FILTER    ¦ any ¦ UPDATE orders SET total = (SELECT n FROM lines WHERE order_id = 1 AND n = 1)
      ALWAYS_TRUE  ¦ any ¦ DELETE FROM orders USING customers c WHERE c.id = 3
      ALWAYS_TRUE  ¦ any ¦ mysql: DELETE FROM customers WHERE email = 0
      BY_KEY       ¦ 1   ¦ DELETE FROM orders WHERE 1 = 1 AND id = $1
      BY_KEY       ¦ 2   ¦ UPDATE orders SET status = 'x' WHERE id IN (1, 2)
      BY_KEY       ¦ 1   ¦ DELETE FROM lines WHERE (order_id, n) = (1, 2)
      BY_KEY       ¦ 1   ¦ sqlserver: UPDATE o SET status = 'x' FROM orders o WHERE o.id = 3
      BY_KEY       ¦ any ¦ DELETE FROM invoices WHERE invoice_id = 3
      BY_KEY       ¦ 2   ¦ INSERT INTO orders (id) VALUES (1), (2)
      BY_KEY       ¦ 1   ¦ MERGE INTO orders o USING (VALUES (1)) v (id) ON o.id = v.id WHEN MATCHED THEN DELETE
      BY_CONDITION ¦ any ¦ DELETE FROM orders WHERE customer_id = 3
      BY_CONDITION ¦ any ¦ DELETE FROM lines WHERE order_id = 3
      BY_CONDITION ¦ any ¦ DELETE FROM user_roles WHERE role_id = 3
      BY_CONDITION ¦ any ¦ DELETE FROM orders WHERE 1 = 0
      BY_CONDITION ¦ any ¦ DELETE FROM orders WHERE status IS NOT NULL
      BY_CONDITION ¦ any ¦ DELETE FROM orders WHERE id IN (SELECT id FROM orders WHERE total = 0)
      BY_CONDITION ¦ any ¦ DELETE FROM orders o WHERE NOT EXISTS (SELECT 1 FROM lines WHERE order_id = o.id)
      BY_CONDITION ¦ any ¦ DELETE FROM sample s WHERE NOT EXISTS (SELECT 1 FROM runs r WHERE r.id = s.run_id)
      BY_CONDITION ¦ any ¦ mysql: DELETE o FROM orders o LEFT JOIN customers c ON c.id = o.customer_id WHERE c.id IS NULL
      BY_CONDITION ¦ any ¦ UPDATE orders o SET status = 'x' FROM customers c WHERE c.id = o.customer_id AND c.city = 'Leeds'
      """)
  void measuresBreadth(Breadth breadth, String rows, String sql) {
    RowChange change = Iterables.getOnlyElement(shape(sql).changes());

    assertThat(change.breadth()).isEqualTo(breadth);
    assertThat(Shop.text(change.maxRows())).isEqualTo(rows);
  }

  @Test
  void namesTheStoredColumnBeneathAView() {
    assertThat(shape("UPDATE contacts SET c = 'x'").changes().get(0).beneath())
        .isEqualTo(Map.of("customers", List.of("email")));
    assertThat(shape("UPDATE customers SET city = 'x'").changes().get(0).beneath()).isEmpty();
  }

  @Test
  void pointsAtTheCondition() {
    String sql = "DELETE FROM orders WHERE NOT total > 3 OR (id = 1) RETURNING id";

    assertThat(shape(sql).changes().get(0).span().of(sql)).isEqualTo("NOT total > 3 OR (id = 1)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
      =      ¦ true  ¦ SELECT * FROM orders WHERE 42 = tenant_id AND (total > 0 OR status = 'a')
      <>     ¦ true  ¦ SELECT * FROM orders WHERE NOT (tenant_id = 42 OR total = 0)
      =      ¦ true  ¦ WITH x AS (SELECT * FROM orders) SELECT * FROM x WHERE tenant_id = 42
      =      ¦ false ¦ SELECT * FROM orders WHERE tenant_id = 42 OR total > 0
      =      ¦ false ¦ SELECT * FROM orders WHERE tenant_id = 42 + 1
      in     ¦ false ¦ SELECT * FROM orders WHERE tenant_id IN (42, tenant_id)
      =      ¦ false ¦ SELECT * FROM orders WHERE tenant_id = 42 UNION SELECT * FROM orders
      =      ¦ false ¦ WITH x AS (SELECT * FROM orders) SELECT * FROM x WHERE tenant_id = 42 UNION SELECT * FROM x
      =      ¦ false ¦ SELECT * FROM orders o LEFT JOIN lines ON o.tenant_id = 42
      """)
  void tellsWhichFiltersEveryRowMustPass(String operator, boolean required, String sql) {
    assertThat(shape(sql).literals())
        .filteredOn(literal -> literal.text().equals("42"))
        .singleElement()
        .returns("orders", Literal::table)
        .returns("tenant_id", Literal::column)
        .returns(operator, Literal::operator)
        .returns(required, Literal::required);
  }
}
