package dev.sqlguard.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.ListValue;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.google.protobuf.util.Values;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.request.Limits;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads a request from proto3 JSON, and from what people type. Unlike {@code JsonFormat} it names
 * the path of a bad field, and does not take a list or a number for a string.
 */
public final class RequestJson {
  private RequestJson() {}

  /** Converts {@code json}, or throws {@link InvalidRequestException}. */
  public static CheckRequest read(JsonNode json) {
    CheckRequest.Builder request = CheckRequest.newBuilder();
    fill(request, json, "");
    return request.build();
  }

  static String child(String path, String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  private static void fill(Message.Builder message, JsonNode json, String path) {
    require(json.isObject(), path.isEmpty() ? "request" : path, "must be an object");
    Set<FieldDescriptor> seen = new HashSet<>();
    for (Map.Entry<String, JsonNode> property : json.properties()) {
      FieldDescriptor field = field(message, property.getKey(), path);
      String at = child(path, field.getName());
      JsonNode given = property.getValue();
      require(seen.add(field), at, "is given twice");
      if (given.isNull()) {
        continue;
      }
      if (field.isRepeated()) {
        require(given.isArray(), at, "must be a list");
        for (int i = 0; i < given.size(); i++) {
          message.addRepeatedField(
              field, convert(message, field, given.get(i), at + "[" + i + "]"));
        }
      } else {
        message.setField(field, convert(message, field, given, at));
      }
    }
  }

  private static FieldDescriptor field(Message.Builder message, String key, String path) {
    List<FieldDescriptor> fields = message.getDescriptorForType().getFields();
    for (FieldDescriptor field : fields) {
      if (field.getName().equals(key) || field.getJsonName().equals(key)) {
        return field;
      }
    }
    throw new InvalidRequestException(
        child(path, key),
        "unknown field; expected one of "
            + String.join(", ", fields.stream().map(FieldDescriptor::getName).toList()));
  }

  private static Object convert(
      Message.Builder parent, FieldDescriptor field, JsonNode json, String path) {
    return switch (field.getJavaType()) {
      case STRING -> {
        boolean numberedId = path.equals("id") && json.isIntegralNumber();
        require(json.isTextual() || numberedId, path, "must be a string");
        yield text(json.asText(), path);
      }
      case INT -> integer(json, path);
      case ENUM -> choice(field, json, path);
      case MESSAGE -> message(parent.newBuilderForField(field), json, path);
      default -> throw new IllegalStateException("no conversion for " + field.getFullName());
    };
  }

  private static Message message(Message.Builder message, JsonNode json, String path) {
    if (message instanceof Struct.Builder) {
      require(json.isObject(), path, "must be an object");
      return struct(json, path, 0);
    }
    if (message instanceof Context.Builder context && json.isTextual()) {
      return context.setNotes(text(json.asText(), path)).build();
    }
    fill(message, json, path);
    return message.build();
  }

  private static int integer(JsonNode json, String path) {
    if (json.isNumber() && json.canConvertToExactIntegral() && json.canConvertToInt()) {
      return json.asInt();
    }
    Integer parsed = Ints.tryParse(json.asText());
    if (parsed == null) {
      throw new InvalidRequestException(path, "must be an integer up to " + Integer.MAX_VALUE);
    }
    return parsed;
  }

  private static EnumValueDescriptor choice(FieldDescriptor field, JsonNode json, String path) {
    String given = Ascii.toUpperCase(json.asText());
    String prefix = Ascii.toUpperCase(field.getEnumType().getName()) + "_";
    List<EnumValueDescriptor> values = field.getEnumType().getValues();
    for (EnumValueDescriptor value : values) {
      String word = value.getName().substring(prefix.length());
      if (List.of(value.getName(), word, word.replace("_", ""), "" + value.getNumber())
          .contains(given)) {
        return value;
      }
    }
    throw new InvalidRequestException(
        path,
        "must be one of "
            + String.join(", ", values.stream().skip(1).map(v -> v.getName()).toList()));
  }

  private static Struct struct(JsonNode json, String path, int depth) {
    Struct.Builder struct = Struct.newBuilder();
    for (Map.Entry<String, JsonNode> property : json.properties()) {
      String key = text(property.getKey(), path);
      struct.putFields(key, value(property.getValue(), child(path, key), depth));
    }
    return struct.build();
  }

  private static Value value(JsonNode json, String path, int depth) {
    // Checked here too, since a server could not decode a much deeper one, nor the batch round it.
    if (depth > Limits.ARGUMENT_DEPTH) {
      throw new InvalidRequestException(
          path, "is nested deeper than the limit of " + Limits.ARGUMENT_DEPTH);
    }
    return switch (json.getNodeType()) {
      case OBJECT -> Values.of(struct(json, path, depth + 1));
      case ARRAY -> {
        ListValue.Builder list = ListValue.newBuilder();
        for (int i = 0; i < json.size(); i++) {
          list.addValues(value(json.get(i), path + "[" + i + "]", depth + 1));
        }
        yield Values.of(list.build());
      }
      case STRING -> Values.of(text(json.asText(), path));
      case NUMBER -> Values.of(json.asDouble());
      case BOOLEAN -> Values.of(json.asBoolean());
      default -> Values.ofNull();
    };
  }

  private static String text(String text, String path) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))) {
        require(
            Character.isSupplementaryCodePoint(text.codePointAt(at++)), path, "is not valid UTF-8");
      }
    }
    return text;
  }

  private static void require(boolean holds, String path, String problem) {
    if (!holds) {
      throw new InvalidRequestException(path, problem);
    }
  }
}
