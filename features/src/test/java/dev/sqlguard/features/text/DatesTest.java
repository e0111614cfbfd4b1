package dev.sqlguard.features.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          on 2024-03-05          | 2024-03-05 | 2024-03-05
          on 20240305            | 2024-03-05 | 2024-03-05
          March 5th, 2024        | 2024-03-05 | 2024-03-05
          the 5th of March 2024  | 2024-03-05 | 2024-03-05
          25.03.2024             | 2024-03-25 | 2024-03-25
          3/25/24                | 2024-03-25 | 2024-03-25
          Feb 2024               | 2024-02-01 | 2024-02-29
          02/2023                | 2023-02-01 | 2023-02-28
          Q3 2024                | 2024-07-01 | 2024-09-30
          2024 Q1                | 2024-01-01 | 2024-03-31
          second half of 2021    | 2021-07-01 | 2021-12-31
          during 1999            | 1999-01-01 | 1999-12-31
          """)
  void readsUsualSpellings(String text, String first, String last) {
    assertThat(Dates.find(text, Words.split(text)))
        .extracting(period -> period.first() + " " + period.last())
        .containsExactly(first + " " + last);
  }

  @ParameterizedTest
  @ValueSource(strings = {"you may go", "order 8812", "12.50", "99999999"})
  void findsNoDateInOtherText(String text) {
    assertThat(Dates.find(text, Words.split(text))).isEmpty();
  }
}
