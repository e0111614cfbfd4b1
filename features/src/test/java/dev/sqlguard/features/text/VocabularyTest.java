package dev.sqlguard.features.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.features.text.Vocabulary.Match;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VocabularyTest {
  @ParameterizedTest
  @CsvSource({
    "orders, order, EXACT",
    "cancelled, cancel, EXACT",
    "cancellations, canceled, EXACT",
    "people, person, EXACT",
    "shipped, shipments, EXACT",
    "twelve, 12, EXACT",
    "007, 7, EXACT",
    "quantity, qty, RELATED",
    "customers, cust, RELATED",
    "clients, customer, RELATED",
    "products, prdct, RELATED",
    "recieved, received, RELATED",
    "march, 03, RELATED",
    "order, orderdate, RELATED",
    "car, card, NONE",
    "orders, invoices, NONE",
    "8812, 881, NONE",
    "8812, 8813, NONE"
  })
  void matchesInBothDirections(String one, String other, Match expected) {
    assertThat(Vocabulary.of(one).match(other)).isEqualTo(expected);
    assertThat(Vocabulary.of(other).match(one)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "'over 1,500 rows', 1500",
    "about 2.5k, 2500",
    "two hundred and six, 206",
    "half a million, 500000",
    "their first name, firstname",
    "the net asset value, nav"
  })
  void readsSeveralWordsAsOne(String text, String word) {
    assertThat(Vocabulary.of(text).has(word)).isTrue();
  }

  @Property(tries = 300)
  void findsEveryWordOfItsText(@ForAll String text) {
    Vocabulary vocabulary = Vocabulary.of(text);
    assertThat(Words.split(text)).allMatch(word -> vocabulary.match(word.text()) == Match.EXACT);
  }
}
