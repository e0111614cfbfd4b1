package dev.sqlguard.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningTest {
  @ParameterizedTest
  @CsvSource({
    "AUTO, 384, amd64, INT8",
    "AUTO, 128, amd64, FP32",
    "AUTO, 384, aarch64, FP32",
    "FP32, 384, amd64, FP32",
    "INT8, 128, x86_64, INT8"
  })
  void aCpuUsesInt8WhereItPaysAndThenNeverBatches(
      Precision wanted, int width, String architecture, Precision chosen) {
    Tuning tuning = Tuning.forCpu(wanted, width, architecture, 2);
    assertThat(tuning.precision()).isEqualTo(chosen);
    assertThat(tuning.batches().tokens() == 0).isEqualTo(chosen == Precision.INT8);
    assertThat(tuning.batches().fillWait()).isZero();
  }

  @Test
  void aGpuUsesHalfPrecisionAndWaitsForItsBatches() {
    assertThat(Tuning.forGpu(Precision.AUTO).precision()).isEqualTo(Precision.FP16);
    assertThat(Tuning.forGpu(Precision.FP32).precision()).isEqualTo(Precision.FP32);
    assertThat(Tuning.forGpu(Precision.AUTO).batches().fillWait()).isPositive();
  }

  @Test
  void int8IsRefusedWhereItCannotRun() {
    assertThatThrownBy(() -> Tuning.forGpu(Precision.INT8)).hasMessageContaining("CPU only");
    assertThatThrownBy(() -> Tuning.forCpu(Precision.INT8, 384, "aarch64", 2))
        .hasMessageContaining("x86-64");
  }
}
