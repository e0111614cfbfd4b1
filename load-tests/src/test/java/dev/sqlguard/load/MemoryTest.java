package dev.sqlguard.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryTest {
  @Test
  void theTrendIgnoresEarlyGrowthButNotALeak() {
    assertThat(Memory.trendPerMinute(List.of(1.0, 9.0, 20.0, 20.0, 20.0, 20.0))).isZero();
    assertThat(Memory.trendPerMinute(List.of(9.0, 9.0, 9.0, 10.0, 11.0, 12.0)))
        .isCloseTo(60, within(1e-6));
  }
}
