package dev.sqlguard.features.constraint;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sqlguard.features.text.WordList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CompilerTest {
  private static final String ARROW = "  => ";
  private static final List<String> CONDITIONS =
      List.of(
          " on Fridays",
          " after 5pm",
          " unless it is urgent",
          " if the user objects",
          " until March",
          " older than a year");

  static List<String> readings() {
    return WordList.lines(CompilerTest.class, "readings.txt");
  }

  static List<String> refused() {
    return WordList.lines(CompilerTest.class, "refused.txt");
  }

  @ParameterizedTest
  @MethodSource("readings")
  void reads(String line) {
    Reading reading = Constraints.read(constraint(line));

    assertThat(reading.constraint() + ARROW + String.join(" | ", reading.describe()))
        .isEqualTo(line);
  }

  @ParameterizedTest
  @MethodSource("refused")
  void refusesWhatNoRuleCanSay(String constraint) {
    assertThat(Constraints.read(constraint).compiled()).as(constraint).isFalse();
  }

  @ParameterizedTest
  @MethodSource("readings")
  void neverDropsACondition(String line) {
    String constraint = constraint(line);
    String open =
        constraint.endsWith(".") ? constraint.substring(0, constraint.length() - 1) : constraint;

    assertThat(CONDITIONS).noneMatch(condition -> Constraints.read(open + condition).compiled());
  }

  @Test
  void namesTheWordsThatStoppedIt() {
    assertThat(Constraints.read("No deletes on Fridays").describe())
        .containsExactly("\"on Fridays\" was not understood in \"No deletes on Fridays\"");
  }

  @Property(tries = 500, seed = "1")
  void givesAnAccountOfAnyWords(@ForAll("soup") String constraint) {
    assertThat(Compiler.compile(constraint).describe()).isNotEmpty();
  }

  @Provide
  Arbitrary<String> soup() {
    List<String> words =
        readings().stream()
            .flatMap(line -> Splitter.on(' ').splitToStream(constraint(line)))
            .toList();
    return Arbitraries.of(words).list().ofMaxSize(14).map(some -> String.join(" ", some));
  }

  private static String constraint(String line) {
    return line.substring(0, line.indexOf(ARROW));
  }
}
