package dev.sqlguard.service.config;

import com.google.common.collect.ImmutableListMultimap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A mapping of a policy file, in which every key is known. */
final class Section {
  /** Where keys that get misplaced belong. */
  private static final ImmutableListMultimap<String, String> HOMES =
      ImmutableListMultimap.<String, String>builder()
          .putAll("at the top level", PolicyFile.KEYS)
          .putAll("under a database's name, in databases", DatabaseSettings.KEYS)
          .putAll("under sensitive_columns", ProvisionSettings.SENSITIVITIES)
          .putAll("under arguments", PolicyFile.ARGUMENTS)
          .putAll("under thresholds", PolicyFile.THRESHOLDS)
          .putAll("in an item of constraints", RuleSettings.KEYS)
          .putAll("under a rule's unless", RuleSettings.CONDITIONS)
          .putAll("in an item of exceptions", ExceptionSettings.KEYS)
          .build()
          .inverse();

  private final Setting whole;
  private final Map<String, Setting> values = new HashMap<>();

  Section(Setting whole, Map<Setting, Setting> entries, List<String> keys) {
    this.whole = whole;
    entries.forEach(
        (key, value) -> {
          if (!keys.contains(key.text())) {
            throw key.fault("unknown key \"" + key.text() + "\"" + advice(key.text(), keys));
          }
          values.put(key.text(), value);
        });
  }

  private static String advice(String key, List<String> keys) {
    if (HOMES.containsKey(key) && Spelling.nearest(key, keys).isEmpty()) {
      return " here; it belongs " + String.join(", or ", HOMES.get(key));
    }
    return key.contains(" ") && Spelling.nearest(key, keys).isEmpty()
        ? "; text with a colon in it needs quotes"
        : Spelling.advice(key, keys);
  }

  Optional<Setting> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  Setting require(String key) {
    return get(key).orElseThrow(() -> whole.fault(key + " is required"));
  }

  List<Setting> list(String key) {
    return get(key).map(Setting::items).orElse(List.of());
  }

  /** A list that narrows something, where an empty one would be taken for no limit. */
  List<Setting> nonEmptyList(String key) {
    if (values.containsKey(key) && list(key).isEmpty()) {
      throw require(key).fault("is empty");
    }
    return list(key);
  }

  List<Setting> requiredList(String key) {
    require(key);
    return nonEmptyList(key);
  }

  /** Refuses more than one of the keys, and gives the one that is present. */
  Optional<String> atMostOne(String... keys) {
    List<String> given = List.of(keys).stream().filter(values::containsKey).toList();
    if (given.size() > 1) {
      throw require(given.get(1)).fault("cannot go with " + given.get(0));
    }
    return given.stream().findFirst();
  }

  int size() {
    return values.size();
  }

  PolicyException fault(String problem) {
    return whole.fault(problem);
  }
}
