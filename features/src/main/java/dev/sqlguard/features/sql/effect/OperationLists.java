package dev.sqlguard.features.sql.effect;

import com.google.common.base.Splitter;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.WordList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Loads lists in which each line names an operation and then the words that stand for it. */
final class OperationLists {
  private OperationLists() {}

  static Map<String, Operation> load(String name) {
    Map<String, Operation> operations = new HashMap<>();
    for (String line : WordList.lines(OperationLists.class, name)) {
      List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(line);
      Operation operation = Operation.valueOf(words.get(0).replace(":", ""));
      words.stream().skip(1).forEach(word -> operations.put(word, operation));
    }
    return Map.copyOf(operations);
  }
}
