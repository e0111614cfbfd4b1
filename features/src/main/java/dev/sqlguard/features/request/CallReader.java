package dev.sqlguard.features.request;

import com.google.protobuf.Value;
import dev.sqlguard.v1.Action;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Sorts an action's arguments by role. Keys match in any letter case. */
public record CallReader(Set<String> sqlKeys, Set<String> bindKeys, Set<String> databaseKeys) {
  public static final CallReader DEFAULT =
      new CallReader(
          Set.of("sql", "query", "statement"), Set.of("params", "parameters"), Set.of("database"));

  private static final double FIRST_INEXACT_INTEGER = 0x1p53;

  /** Reads {@code action}, which stands at {@code field} of the request. */
  public Call read(Action action, String field) {
    return read(action, field, lower(action.getTool()).contains("sql"));
  }

  /** Reads a step of the history. One that was sent with no SQL must not fail every later check. */
  public Call readEarlier(Action action, String field) {
    return read(action, field, false);
  }

  /** Unless {@code needsSql}, a key for SQL may be blank or an object, as a search's query can. */
  private Call read(Action action, String field, boolean needsSql) {
    String args = field + ".args.";
    // Sorted, since a Struct's order is lost on the wire and must not change an answer.
    Map<String, Value> fields = new TreeMap<>(action.getArgs().getFieldsMap());
    boolean hasSql = false;
    for (String key : fields.keySet()) {
      hasSql |= sqlKeys.contains(lower(key));
    }
    String database = "";
    String databaseKey = "";
    Binds binds = Binds.NONE;
    List<Argument> sql = new ArrayList<>();
    List<Argument> others = new ArrayList<>();
    for (Map.Entry<String, Value> entry : fields.entrySet()) {
      String key = entry.getKey();
      Value value = entry.getValue();
      boolean noText =
          value.hasStructValue() || (value.hasStringValue() && value.getStringValue().isBlank());
      if (sqlKeys.contains(lower(key)) && !value.hasNullValue() && (needsSql || !noText)) {
        requireText(value, args + key);
        flatten(value, args, key, 0, sql);
      } else if (hasSql && bindKeys.contains(lower(key)) && !value.hasNullValue()) {
        if (!binds.equals(Binds.NONE)) {
          throw new InvalidRequestException(args + key, "bind values are given under two keys");
        }
        binds = binds(value, args, key);
      } else if (databaseKeys.contains(lower(key))
          && value.hasStringValue()
          && database.isEmpty()) {
        database = value.getStringValue();
        databaseKey = key;
      } else if (databaseKeys.contains(lower(key))
          && !key.equalsIgnoreCase(databaseKey)
          && !lower(key).equals("database")
          && namesOther(value, database)) {
        throw new InvalidRequestException(
            args + key,
            database.isEmpty() ? "must be a string" : "names another database than " + databaseKey);
      } else {
        flatten(value, args, key, 0, others);
      }
    }
    return new Call(action.getTool(), database, List.copyOf(sql), binds, List.copyOf(others));
  }

  private static boolean namesOther(Value value, String database) {
    return value.hasStringValue()
        ? !value.getStringValue().isBlank() && !value.getStringValue().equalsIgnoreCase(database)
        : !value.hasNullValue();
  }

  private static void requireText(Value value, String field) {
    List<Value> items = items(value);
    boolean strings = !items.isEmpty();
    boolean blank = false;
    long chars = 0;
    for (Value item : items) {
      strings &= item.hasStringValue();
      blank |= item.getStringValue().isBlank();
      chars += item.getStringValue().length();
    }
    if (!strings) {
      throw new InvalidRequestException(field, "must be a string, or a list of strings");
    }
    if (blank) {
      throw new InvalidRequestException(field, "is empty");
    }
    if (chars > Limits.SQL_CHARS) {
      throw new InvalidRequestException(
          field, "is longer than the limit of " + Limits.SQL_CHARS + " characters");
    }
  }

  private static Binds binds(Value value, String args, String key) {
    if (value.hasStructValue()) {
      Map<String, Binds.Bind> named = new HashMap<>();
      value
          .getStructValue()
          .getFieldsMap()
          .forEach(
              (name, item) ->
                  named.put(name.replaceFirst("^[:@$]", ""), bind(item, args, key + "." + name)));
      return new Binds(List.of(), Map.copyOf(named));
    }
    return new Binds(items(value).stream().map(item -> bind(item, args, key)).toList(), Map.of());
  }

  private static Binds.Bind bind(Value value, String args, String path) {
    List<Argument> scalars = new ArrayList<>();
    flatten(value, args, path, 0, scalars);
    return new Binds.Bind(
        scalars.stream().map(Argument::text).toList(),
        items(value).stream().allMatch(Value::hasNumberValue));
  }

  private static List<Value> items(Value value) {
    return value.hasListValue() ? value.getListValue().getValuesList() : List.of(value);
  }

  private static void flatten(
      Value value, String args, String path, int depth, List<Argument> into) {
    if (depth > Limits.ARGUMENT_DEPTH) {
      throw new InvalidRequestException(
          args + path, "is nested deeper than the limit of " + Limits.ARGUMENT_DEPTH);
    }
    switch (value.getKindCase()) {
      case STRING_VALUE -> into.add(new Argument(path, value.getStringValue()));
      case BOOL_VALUE -> into.add(new Argument(path, String.valueOf(value.getBoolValue())));
      case NUMBER_VALUE -> into.add(new Argument(path, number(value, args + path)));
      case STRUCT_VALUE ->
          new TreeMap<>(value.getStructValue().getFieldsMap())
              .forEach((key, item) -> flatten(item, args, path + "." + key, depth + 1, into));
      case LIST_VALUE -> {
        List<Value> items = items(value);
        for (int i = 0; i < items.size(); i++) {
          flatten(items.get(i), args, path + "[" + i + "]", depth + 1, into);
        }
      }
      case NULL_VALUE, KIND_NOT_SET -> {}
    }
  }

  private static String number(Value value, String field) {
    double number = value.getNumberValue();
    if (!Double.isFinite(number)) {
      throw new InvalidRequestException(field, "is not a finite number");
    }
    if (Math.abs(number) >= FIRST_INEXACT_INTEGER) {
      throw new InvalidRequestException(
          field, "a number of 2^53 or more loses digits; send it as a string");
    }
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  private static String lower(String key) {
    return key.toLowerCase(Locale.ROOT);
  }
}
