package dev.sqlguard.service.config.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;

/** The stored form of a snapshot. */
final class SnapshotFile {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(
                  JsonInclude.Include.NON_EMPTY, JsonInclude.Include.ALWAYS))
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .build();
  private static final DefaultIndenter LINES = new DefaultIndenter("  ", "\n");
  private static final DefaultPrettyPrinter PRINTER =
      new DefaultPrettyPrinter(
              Separators.createDefaultInstance()
                  .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
          .withObjectIndenter(LINES)
          .withArrayIndenter(LINES);

  private SnapshotFile() {}

  static Snapshot read(Path file) throws IOException {
    JsonNode tree;
    try {
      tree = JSON.readTree(Files.readAllBytes(file));
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String line = at == null ? "" : " at line " + at.getLineNr();
      throw new IOException(file + ": not valid JSON" + line + ": " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw failure(file, e);
    }
    JsonNode version = tree.path("version");
    if (!version.isInt() || version.intValue() < 1 || !tree.has("dialect")) {
      throw new IOException(
          file
              + ": not a catalog snapshot, which has a version and a dialect;"
              + " make one with 'sqlguard catalog'");
    }
    if (version.intValue() > Snapshot.VERSION) {
      throw new IOException(
          file
              + ": snapshot version "
              + version
              + " is newer than this sqlguard reads ("
              + Snapshot.VERSION
              + "); upgrade sqlguard");
    }
    try {
      return JSON.treeToValue(tree, Snapshot.class);
    } catch (JsonMappingException e) {
      throw new IOException(file + ": " + place(e, tree) + cause(e), e);
    }
  }

  static String json(Snapshot snapshot) {
    try {
      return JSON.writer(PRINTER).writeValueAsString(snapshot) + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void write(Snapshot snapshot, Path file) throws IOException {
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      throw new IOException(file + ": not a regular file");
    }
    Path target = exists ? file.toRealPath() : file;
    Path partial = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      if (exists) {
        // The copy carries the file's permissions.
        Files.copy(target, partial, StandardCopyOption.COPY_ATTRIBUTES);
      }
      Files.write(partial, json(snapshot).getBytes(UTF_8));
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(partial);
      throw failure(file, e);
    }
  }

  private static IOException failure(Path file, IOException e) {
    String cause =
        e instanceof NoSuchFileException
            ? "no such file or directory"
            : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return new IOException(file + ": " + cause, e);
  }

  /** A path such as {@code tables[orders].columns[email].sensitivity}. */
  private static String place(JsonMappingException e, JsonNode tree) {
    StringBuilder place = new StringBuilder();
    JsonNode node = tree;
    for (JsonMappingException.Reference step : e.getPath()) {
      if (step.getFieldName() == null) {
        node = node.path(step.getIndex());
        place.append('[').append(node.path("name").asText("" + step.getIndex())).append(']');
      } else {
        node = node.path(step.getFieldName());
        place.append(place.isEmpty() ? "" : ".").append(step.getFieldName());
      }
    }
    return place.isEmpty() ? "" : place + ": ";
  }

  private static String cause(JsonMappingException e) {
    if (e instanceof UnrecognizedPropertyException) {
      return "unknown field";
    } else if (e instanceof InvalidFormatException bad && bad.getTargetType().isEnum()) {
      String known = Arrays.toString(bad.getTargetType().getEnumConstants());
      return "'" + bad.getValue() + "' is not one of " + known.toLowerCase(Locale.ROOT);
    } else if (e instanceof ValueInstantiationException && e.getCause() != null) {
      return String.valueOf(e.getCause().getMessage());
    }
    return "the value has the wrong type";
  }
}
