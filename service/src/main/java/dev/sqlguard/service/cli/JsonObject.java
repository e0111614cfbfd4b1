package dev.sqlguard.service.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlguard.features.request.Limits;
import java.io.IOException;
import java.io.Writer;
import java.util.Optional;

/** Reads one JSON object. What came before a fault is kept, so that an error can carry its id. */
final class JsonObject {
  // JSON spends up to six characters on a byte.
  private static final int MOST_CHARS = 6 * Limits.REQUEST_BYTES;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(200).build())
          .build();

  private final ObjectNode root = NODES.objectNode();
  private Optional<String> duplicate = Optional.empty();
  private Optional<String> fault = Optional.empty();

  private JsonObject() {}

  /** Reads from the brace that {@code source} is at, and leaves it after the closing one. */
  static JsonObject read(Source source, boolean oneLine) throws IOException {
    JsonObject object = new JsonObject();
    try (JsonParser parser = JSON.createParser(source.view(oneLine, MOST_CHARS))) {
      parser.nextToken();
      object.fill(object.root, parser);
      source.giveBack(parser.releaseBuffered(Writer.nullWriter()));
    } catch (Source.TooLong e) {
      object.fault = Optional.of("longer than the limit of " + Limits.REQUEST_BYTES + " bytes");
    } catch (StreamConstraintsException e) {
      object.fault = Optional.of("the JSON is nested too deeply, or a number or key is too long");
    } catch (JsonProcessingException e) {
      object.fault = Optional.of("not valid JSON: " + describe(e, source.line()));
    }
    return object;
  }

  ObjectNode root() {
    return root;
  }

  /** Why the text is not a JSON object. */
  Optional<String> fault() {
    return fault;
  }

  /** The path of the first key that was given twice. */
  Optional<String> duplicate() {
    return duplicate;
  }

  private void fill(ObjectNode object, JsonParser parser) throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      if (object.has(key) && duplicate.isEmpty()) {
        duplicate = Optional.of(path(parser.getParsingContext()));
      }
      parser.nextToken();
      object.set(key, value(parser));
    }
  }

  private JsonNode value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = NODES.objectNode();
        fill(object, parser);
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(parser));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT -> NODES.numberNode(parser.getBigIntegerValue());
      case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  private static String path(JsonStreamContext at) {
    String outer = at.getParent().inRoot() ? "" : path(at.getParent());
    return at.inArray()
        ? outer + "[" + at.getCurrentIndex() + "]"
        : RequestJson.child(outer, at.getCurrentName());
  }

  private static String describe(JsonProcessingException e, long firstLine) {
    String message = e.getOriginalMessage();
    if (message.startsWith("Unexpected end-of-input") || message.contains("CTRL-CHAR, code 10)")) {
      return "it ends before the object does";
    }
    // Jackson goes on to name its own settings and classes.
    for (String tail : new String[] {": enable `", " (for ", " (not recognized as one"}) {
      int at = message.indexOf(tail);
      message = at < 0 ? message : message.substring(0, at);
    }
    int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
    return line <= 1 ? message : message + ", on line " + (firstLine + line - 1);
  }
}
