package dev.sqlguard.service.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.sqlguard.v1.Action;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/**
 * The digest of an exact action. Every value is tagged with its type and length, so no two actions
 * share an encoding. Clients recompute it from docs/operations.md: it must never change.
 */
public final class ActionDigest {
  private final Hasher out = Hashing.sha256().newHasher();

  private ActionDigest() {}

  /** What {@code CheckResponse.action_digest} holds for this action. */
  public static String of(Action action) {
    ActionDigest digest = new ActionDigest();
    digest.put("sqlguard.v1.Action:");
    digest.string(action.getTool().getBytes(UTF_8));
    digest.struct(action.getArgs());
    return "sha256:" + digest.out.hash();
  }

  private void value(Value value) {
    switch (value.getKindCase()) {
      case NULL_VALUE, KIND_NOT_SET -> put("n");
      case BOOL_VALUE -> put(value.getBoolValue() ? "t" : "f");
      case NUMBER_VALUE ->
          put("d" + HexFormat.of().toHexDigits(Double.doubleToLongBits(value.getNumberValue())));
      case STRING_VALUE -> string(value.getStringValue().getBytes(UTF_8));
      case STRUCT_VALUE -> struct(value.getStructValue());
      case LIST_VALUE -> {
        put("l" + value.getListValue().getValuesCount() + ":");
        value.getListValue().getValuesList().forEach(this::value);
      }
    }
  }

  private void struct(Struct struct) {
    Map<byte[], Value> sorted = new TreeMap<>(Arrays::compareUnsigned);
    struct.getFieldsMap().forEach((key, value) -> sorted.put(key.getBytes(UTF_8), value));
    put("m" + struct.getFieldsCount() + ":");
    sorted.forEach(
        (key, value) -> {
          string(key);
          value(value);
        });
  }

  private void string(byte[] bytes) {
    put("s" + bytes.length + ":");
    out.putBytes(bytes);
  }

  private void put(String text) {
    out.putString(text, UTF_8);
  }
}
