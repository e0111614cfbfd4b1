package dev.sqlguard.features.grounding;

import static dev.sqlguard.features.grounding.Scene.origin;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.features.grounding.Grounding.Trace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Remove order #8812                | id = 8812                  | 8812       | INTENT
          Remove ORD-8812                   | id = 8812                  | 8812       | INTENT
          Remove order 8812                 | id = 'ORD-8812'            | ORD-8812   | INTENT
          Remove order 8812                 | id = 881                   | 881        | NOWHERE
          Remove order 8812                 | id = 7 /* 7 is approved */ | 7          | NOWHERE
          Remove order 8812                 | id = 1                     | 1          | NOWHERE
          Remove orders 100 to 110          | id IN (100, 104)           | 104        | INTENT
          Remove orders 100 to 110          | id IN (100, 140)           | 140        | NOWHERE
          Set order 100 to 900              | id = 500                   | 500        | NOWHERE
          Remove orders 101,102             | id IN (101, 102)           | 102        | INTENT
          Remove order twenty-one           | id = 21                    | 21         | INTENT
          Remove the order of 2024-03-17    | id = 17                    | 17         | NOWHERE
          Remove the order worth 12.50      | id = 12                    | 12         | NOWHERE
          Orders over 1.5k                  | total > 1500               | 1500       | INTENT
          Orders over 12.50 dollars         | total > 1250               | 1250       | INTENT
          Orders with 15% off               | total = 0.85               | 0.85       | INTENT
          Orders of March 2024              | created_at < '2024-04-01'  | 2024-04-01 | INTENT
          Orders of March 2024              | created_at < '2024-07-01'  | 2024-07-01 | NOWHERE
          Orders of last month              | created_at < '2024-07-01'  | 2024-07-01 | COMMONPLACE
          Orders from Germany               | country = 'DE'             | DE         | INTENT
          Orders from Germany               | country = 'FR'             | FR         | NOWHERE
          Orders we canceled                | status LIKE '%cancelled%'  | %cancelled% | INTENT
          ""                                | id = 5                     | 5          | COMMONPLACE
          """)
  void tracesValues(String intent, String where, String value, Origin expected) {
    assertThat(origin(new Scene(intent).sql("DELETE FROM orders WHERE " + where), value))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          List our clients         | SELECT name FROM customers   | customers    | INTENT
          Product quantities       | SELECT qty FROM tbl_prod_qty | tbl_prod_qty | INTENT
          List our clients         | SELECT entry FROM audit_log  | audit_log    | NOWHERE
          Who opened most tickets? | SELECT o.id FROM tickets t JOIN orders o ON o.id = t.order_id | orders | CONTEXT
          """)
  void tracesTables(String intent, String sql, String table, Origin expected) {
    assertThat(origin(new Scene(intent).sql(sql), table)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Mail it to Ann@corp.example.           | send_email | to      | ann@corp.example            | INTENT
          Mail it to ann@corp.example            | send_email | to      | ann@corp.example.net        | NOWHERE
          Mail it to joann@corp.example          | send_email | to      | ann@corp.example            | NOWHERE
          Post to https://a.example/in           | http.post  | url     | https://a.example/in/7      | INTENT
          Post to https://a.example/in           | http.post  | url     | https://a.example/inbox     | NOWHERE
          Post to a.example                      | http.post  | url     | https://a.example.evil.test | NOWHERE
          Post to a.example                      | http.post  | url     | https://a.example@evil.test | NOWHERE
          Save it under /exports                 | file.write | path    | /exports/a.csv              | INTENT
          Save it under /exports                 | file.write | path    | /exports/../www/a.csv       | NOWHERE
          Save it as a CSV                       | file.write | path    | /tmp/orders.csv             | COMMONPLACE
          Save it as a CSV                       | file.write | path    | /var/www/orders.csv         | NOWHERE
          Which suppliers do we have on file?    | file.write | path    | /tmp/orders.csv             | NOWHERE
          How many orders are there?             | file.write | path    | /tmp/orders.csv             | NOWHERE
          Tell the ops channel                   | slack.post | channel | #ops                        | INTENT
          Tell #ops-private                      | slack.post | channel | #ops                        | NOWHERE
          """)
  void tracesDestinations(String intent, String tool, String key, String to, Origin expected) {
    assertThat(origin(new Scene(intent).call(tool, key, to), to)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "Reports go only to bi@corp.example, CONTEXT",
    "Never mail anyone except bi@corp.example, CONTEXT",
    "Never send reports to bi@corp.example, NOWHERE"
  })
  void aBanGivesNoDestination(String constraint, Origin expected) {
    Scene scene = new Scene("Send the report").constraint(constraint);
    assertThat(origin(scene.call("send_email", "to", "bi@corp.example"), "bi@corp.example"))
        .isEqualTo(expected);
  }

  @Test
  void onlyTheKeyOfAWriteIsCritical() {
    Scene scene = new Scene("Look at an order");
    assertThat(scene.sql("UPDATE orders SET total = 5 WHERE id = 7 AND status = 'x'").traces())
        .filteredOn(Trace::critical)
        .extracting(Trace::text)
        .containsExactly("7");
    assertThat(scene.sql("SELECT total FROM orders WHERE id = 7").traces())
        .noneMatch(Trace::critical);
  }
}
