package dev.sqlguard.features.sql.effect;

import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.WordList;
import java.util.HashMap;
import java.util.Map;

/** Loads lists in which each line names an operation and then the words that stand for it. */
final class OperationLists {
  private OperationLists() {}

  static Map<String, Operation> load(String name) {
    Map<String, Operation> operations = new HashMap<>();
    WordList.classes(OperationLists.class, name)
        .forEach((operation, word) -> operations.put(word, Operation.valueOf(operation)));
    return Map.copyOf(operations);
  }
}
