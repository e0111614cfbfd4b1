package dev.sqlguard.inference;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.sqlguard.inference.input.ModelInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A folder with a model in it, checked against its manifest. */
record Bundle(Path folder, Manifest manifest) {
  static final String MANIFEST = "bundle.json";
  static final String WEIGHTS = "model.pt";
  static final String TOKENIZER = "tokenizer.json";

  private static final int FORMAT_VERSION = 2;
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  /** The bundle in {@code root}, or those in its subfolders, in the order of the cascade. */
  static List<Bundle> allIn(Path root) {
    if (!Files.isDirectory(root)) {
      throw new BundleException("the model folder " + root + " does not exist");
    }
    try (Stream<Path> inside = Files.list(root)) {
      List<Bundle> bundles =
          (isBundle(root) ? Stream.of(root) : inside.filter(Bundle::isBundle).sorted())
              .map(Bundle::open)
              .sorted(Comparator.comparingInt(bundle -> bundle.manifest().stage()))
              .toList();
      if (bundles.isEmpty()) {
        throw new BundleException("no model bundle (a folder with " + MANIFEST + ") in " + root);
      }
      return bundles;
    } catch (IOException e) {
      throw new BundleException("cannot list " + root + ": " + e, e);
    }
  }

  String label() {
    return manifest.name() + "@" + manifest.version();
  }

  // Weights without a manifest count, so that a damaged bundle is refused rather than skipped.
  private static boolean isBundle(Path folder) {
    return Files.exists(folder.resolve(MANIFEST)) || Files.exists(folder.resolve(WEIGHTS));
  }

  private static Bundle open(Path folder) {
    try {
      JsonNode json = JSON.readTree(Files.readAllBytes(folder.resolve(MANIFEST)));
      requireVersion(folder, json, "format_version", FORMAT_VERSION);
      requireVersion(folder, json, "input_version", ModelInput.VERSION);
      Manifest manifest = JSON.treeToValue(json, Manifest.class);
      if (!manifest.outputs().equals(Heads.OUTPUTS)) {
        throw refused(folder, "its outputs are not " + Heads.OUTPUTS);
      }
      for (String file : List.of(WEIGHTS, TOKENIZER)) {
        String sum = MoreFiles.asByteSource(folder.resolve(file)).hash(Hashing.sha256()).toString();
        if (!sum.equals(manifest.sha256().get(file))) {
          throw refused(folder, "the checksum of " + file + " is not the one in " + MANIFEST);
        }
      }
      return new Bundle(folder, manifest);
    } catch (IOException e) {
      throw new BundleException("the model bundle " + folder + " is refused: " + e, e);
    }
  }

  private static void requireVersion(Path folder, JsonNode json, String key, int supported) {
    if (json.path(key).asInt(-1) != supported) {
      throw refused(
          folder, "its " + key + " is " + json.get(key) + ", and this build reads " + supported);
    }
  }

  private static BundleException refused(Path folder, String why) {
    return new BundleException("the model bundle " + folder + " is refused: " + why);
  }
}
