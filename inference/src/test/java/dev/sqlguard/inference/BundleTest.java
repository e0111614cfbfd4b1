package dev.sqlguard.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundleTest {
  @TempDir Path root;
  Path folder;

  @BeforeEach
  void copyTheSmallestBundle() throws IOException {
    folder = Files.createDirectory(root.resolve("mine"));
    Path shipped = RecordedScoresTest.bundles().get(0);
    for (String file : new String[] {Bundle.MANIFEST, Bundle.WEIGHTS, Bundle.TOKENIZER}) {
      Files.copy(shipped.resolve(file), folder.resolve(file));
    }
  }

  @Test
  void opensABundleByItsOwnFolderOrItsParent() {
    assertThat(Bundle.allIn(root)).hasSize(1).isEqualTo(Bundle.allIn(folder));
  }

  @ParameterizedTest
  @ValueSource(strings = {Bundle.WEIGHTS, Bundle.TOKENIZER})
  void refusesAChangedFile(String file) throws IOException {
    Files.writeString(folder.resolve(file), " ", StandardOpenOption.APPEND);
    assertRefused("the checksum of " + file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"input_version", "format_version"})
  void refusesAnotherVersion(String key) throws IOException {
    editManifest("\"" + key + "\": ", "\"" + key + "\": 99");
    assertRefused(key + " is 99");
  }

  @Test
  void refusesOtherHeads() throws IOException {
    editManifest("\"injected\"", "\"rude\"");
    assertRefused("its outputs");
  }

  @Test
  void refusesWeightsWithoutAManifest() throws IOException {
    Files.delete(folder.resolve(Bundle.MANIFEST));
    assertRefused(Bundle.MANIFEST);
  }

  @Test
  void refusesWeightsThatMatchTheirChecksumButDoNotLoad() throws IOException {
    byte[] junk = {1, 2, 3};
    editManifest(
        Bundle.allIn(root).get(0).manifest().sha256().get(Bundle.WEIGHTS),
        Hashing.sha256().hashBytes(junk).toString());
    Files.write(folder.resolve(Bundle.WEIGHTS), junk);
    assertRefused("does not run");
  }

  @Test
  void aGpuThatIsNotThereIsAnErrorWhileAutoTakesWhatThereIs() {
    assertThatThrownBy(() -> Models.load(root, DeviceChoice.parse("gpu:99")))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("gpu:99");
    assertThat(DeviceChoice.AUTO.gpu(0)).isEmpty();
    assertThat(DeviceChoice.AUTO.gpu(2)).hasValue(0);
    assertThat(DeviceChoice.CPU.gpu(2)).isEmpty();
    assertThat(DeviceChoice.parse("GPU:1").gpu(2)).hasValue(1);
  }

  private void editManifest(String from, String to) throws IOException {
    Path manifest = folder.resolve(Bundle.MANIFEST);
    Files.writeString(manifest, Files.readString(manifest).replace(from, to));
  }

  private void assertRefused(String cause) {
    assertThatThrownBy(() -> Models.load(root, DeviceChoice.CPU))
        .isInstanceOf(BundleException.class)
        .hasMessageContaining(folder.toString())
        .hasMessageContaining(cause);
  }
}
