package dev.sqlguard.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Only reads options: nothing here connects or looks a name up. */
class OptionsTest {
  private static Options valid(String... words) {
    Options options = new Options();
    new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(words);
    options.validate();
    return options;
  }

  @ParameterizedTest
  @ValueSource(strings = {"192.0.2.1:50051", "guard.invalid:50051", "localhost.invalid:50051"})
  void aTargetThatIsNotLoopbackNeedsAFlag(String target) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> valid("--target", target))
        .withMessageContaining("--allow-remote");
    assertThat(valid("--target", target, "--allow-remote").target()).isPresent();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--quick | [BATCH, CHECK, PLAN, FILE, LIMIT, BASELINE, GATES, STARTUP]",
        "--target=127.0.0.1:1 | [BATCH, CHECK, PLAN]",
        "--target=[::1]:1 --only=check | [CHECK]",
        "--only=limit,batch --soak=1 | [BATCH, SOAK, LIMIT]",
      })
  void choosesPhases(String words, String phases) {
    assertThat(valid(words.split(" ", -1)).phases()).hasToString(phases);
  }
}
