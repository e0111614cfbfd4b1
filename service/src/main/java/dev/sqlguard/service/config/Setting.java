package dev.sqlguard.service.config;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One value of a policy file, which knows its line. A scalar is read as it was typed, so that YAML
 * does not make a number of version 1.10 or a boolean of a database called no.
 *
 * @param path the keys that lead to it, such as {@code databases.shop.dialect}
 */
record Setting(Path file, String path, Node node) {
  private static final CharMatcher CURLY_QUOTES = CharMatcher.anyOf("“”„‘’");
  private static final CharMatcher NOT_IN_BARE_NAMES =
      CharMatcher.whitespace().or(CharMatcher.anyOf(",;#|"));

  PolicyException fault(String problem) {
    return new PolicyException(
        file + ":" + line() + ": " + (path.isEmpty() ? "" : path + ": ") + problem);
  }

  int line() {
    return node.getStartMark().getLine() + 1;
  }

  boolean isText() {
    return node instanceof ScalarNode;
  }

  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw fault("must be text, not " + kind());
    }
    if (node.getTag().equals(Tag.NULL) || scalar.getValue().isBlank()) {
      throw fault("has no value (one that starts with # needs quotes)");
    }
    if (!node.getTag().startsWith(Tag.PREFIX)) {
      throw fault("starts with !, so it needs quotes");
    }
    return scalar.getValue().strip();
  }

  /**
   * One name. YAML reads a list that lacks its brackets or dashes as one long text, which would
   * match nothing, and so leave its rule without effect.
   */
  String name() {
    String name = composed(text());
    if (name.codePoints().anyMatch(c -> Character.getType(c) == Character.FORMAT)) {
      throw fault(name + " holds an invisible character; type it again");
    }
    if (CURLY_QUOTES.matchesAnyOf(name)) {
      throw fault(name + " has curly quotes; use straight ones");
    }
    boolean bare = node instanceof ScalarNode scalar && scalar.isPlain();
    if (name.contains(", ")
        || name.contains("\n")
        || (bare && (name.startsWith("-") || NOT_IN_BARE_NAMES.matchesAnyOf(name)))) {
      throw fault(
          "\""
              + name
              + "\" is not one name; write a list as [a, b] or with \"- \" before each item, all"
              + " indented alike, and put quotes round a name that holds a space");
    }
    return name;
  }

  /** Takes this name, as {@code key}, for {@code what}, unless an earlier setting has it. */
  void claim(Map<String, Setting> taken, String key, String what) {
    Setting first = taken.put(key, this);
    if (first != null) {
      throw fault(text() + " already names " + what + ", on line " + first.line());
    }
  }

  /** Editors differ on whether an accented letter is one character or two. */
  private static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** A number from {@code least} to {@code most}. */
  double number(double least, double most) {
    try {
      double number = new BigDecimal(text()).doubleValue();
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException e) {
      throw fault(text() + " is not a number such as 0.5");
    }
    throw fault(text() + " is not from " + least + " to " + most);
  }

  long positiveInteger() {
    Long number = Longs.tryParse(text());
    if (number == null || number < 1) {
      throw fault(text() + " is not a whole number of 1 or more, written in digits alone");
    }
    return number;
  }

  /** The value for one of the words, in any letter case. */
  <T> T oneOf(Map<String, T> choices) {
    T choice = choices.get(text().toLowerCase(Locale.ROOT));
    if (choice == null) {
      throw unknown(choices.keySet());
    }
    return choice;
  }

  /** One of the constants, by its name in any letter case. */
  <E extends Enum<E>> E oneOf(Collection<E> constants) {
    return oneOf(
        constants.stream()
            .collect(Collectors.toMap(each -> each.name().toLowerCase(Locale.ROOT), each -> each)));
  }

  PolicyException unknown(Collection<String> known) {
    return fault("\"" + text() + "\" is not known" + Spelling.advice(text(), known));
  }

  /** The items of a list. A single value is a list of one. */
  List<Setting> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> new Setting(file, path, item)).toList();
    }
    return isEmpty() ? List.of() : List.of(this);
  }

  /** A mapping whose keys must be among {@code keys}. */
  Section section(String... keys) {
    return new Section(this, entries(), Arrays.asList(keys));
  }

  /** Each key of a mapping with its value, in order. */
  Map<Setting, Setting> entries() {
    if (isEmpty()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw fault("must be lines of the form key: value, not " + kind());
    }
    Map<Setting, Setting> entries = new LinkedHashMap<>();
    Map<String, Setting> seen = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      Setting key = new Setting(file, path, entry.getKeyNode());
      Setting first = seen.put(key.text(), key);
      if (first != null) {
        throw key.fault(key.text() + " is given twice, first on line " + first.line());
      }
      String inner = path.isEmpty() ? key.text() : path + "." + key.text();
      entries.put(key, new Setting(file, inner, entry.getValueNode()));
    }
    return entries;
  }

  /**
   * Its content without comments or layout. Only for a value that has been read, and so is finite.
   */
  String content() {
    if (node instanceof ScalarNode scalar) {
      String text = composed(scalar.getValue().strip());
      return text.length() + ":" + text;
    }
    return node instanceof SequenceNode
        ? items().stream().map(Setting::content).collect(Collectors.joining(",", "[", "]"))
        : entries().entrySet().stream()
            .map(entry -> entry.getKey().content() + entry.getValue().content())
            .collect(Collectors.joining(",", "{", "}"));
  }

  private boolean isEmpty() {
    return node.getTag().equals(Tag.NULL);
  }

  private String kind() {
    return isText()
        ? "a single value"
        : node instanceof SequenceNode ? "a list" : "key: value lines";
  }
}
