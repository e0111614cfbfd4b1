package dev.sqlguard.service.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.*;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The top-level values of a policy file. */
final class Setting {
  private Setting() {}

  static java.util.Map<String, String> read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      java.util.Map<String, String> values = new java.util.HashMap<>();
      if (new Yaml().compose(new UnicodeReader(in)) instanceof MappingNode map) {
        for (NodeTuple entry : map.getValue()) {
          if (!(entry.getKeyNode() instanceof ScalarNode key
              && entry.getValueNode() instanceof ScalarNode value
              && java.util.Set.of("format_version", "version", "mode").contains(key.getValue()))) {
            throw new PolicyException(
                file + ":" + (entry.getKeyNode().getStartMark().getLine() + 1) + ": unknown key");
          }
          values.put(key.getValue(), value.getValue());
        }
      }
      return values;
    } catch (IOException | YAMLException e) {
      throw new PolicyException(file + ": cannot be read: " + e.getMessage());
    }
  }
}
