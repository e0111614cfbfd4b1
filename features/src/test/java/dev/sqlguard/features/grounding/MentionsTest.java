package dev.sqlguard.features.grounding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.features.grounding.Grounding.Mention;
import dev.sqlguard.features.grounding.Grounding.Use;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MentionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Remove order 8812               | id = 8812                               | 8812       | USED
          Remove order 8812               | true -- 8812                            | 8812       | OMITTED
          Remove order 8812               | id = 8813                               | 8812       | CONTRADICTED
          Remove order 8812               | id >= 8812                              | 8812       | CONTRADICTED
          Remove order 8812               | id <> 8812                              | 8812       | CONTRADICTED
          Remove orders 10 to 20          | id >= 10 AND id <= 20                   | 10         | USED
          Remove all orders except 5      | id = 5                                  | 5          | CONTRADICTED
          Remove all orders except 5      | id <> 5                                 | 5          | USED
          Remove orders older than 30 days | created_at < now() - interval '30 days' | 30        | USED
          Remove orders older than 30 days | created_at > now() - interval '30 days' | 30        | CONTRADICTED
          Remove orders since 5 days ago | created_at > now() - interval '5 days' | 5 | USED
          Remove orders marked '??'       | status = '??'                           | ??         | USED
          Remove orders under 50          | total > 50                              | 50         | CONTRADICTED
          Remove orders before March 2024 | created_at < '2024-03-01'               | March 2024 | USED
          Remove orders before March 2024 | created_at > '2024-03-01'               | March 2024 | CONTRADICTED
          Remove 'draft' orders           | total = 0                               | draft      | OMITTED
          Remove orders from Spain        | country = 'ES'                          | Spain      | USED
          Remove orders and customers     | total = 0                               | customers  | OMITTED
          """)
  void saysWhatBecameOfEach(String intent, String where, String mention, Use expected) {
    assertThat(new Scene(intent).sql("DELETE FROM orders WHERE " + where).mentions())
        .filteredOn(each -> each.text().equals(mention))
        .extracting(Mention::use)
        .containsExactly(expected);
  }

  @Test
  void countsEarlierStepsAndSkipsTicketNumbers() {
    Grounding grounding =
        new Scene("Per ticket OPS-77, remove orders 5 and 6")
            .after("DELETE FROM orders WHERE id = 5", "1 row")
            .sql("DELETE FROM orders WHERE id = 6");
    assertThat(grounding.mentions())
        .extracting(each -> each.text() + " " + each.use())
        .contains("5 USED_EARLIER", "6 USED")
        .noneMatch(each -> each.contains("77"));
  }
}
