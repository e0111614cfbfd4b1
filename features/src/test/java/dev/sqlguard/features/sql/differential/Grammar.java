package dev.sqlguard.features.sql.differential;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.text.WordList;
import java.util.List;
import java.util.Random;

/** Generates SQL from the rules in {@code grammar.txt}, which also explains their form. */
final class Grammar {
  private static final int DEEPEST = 7;

  private final ListMultimap<String, String> rules = ArrayListMultimap.create();
  private final Random random;

  Grammar(Dialect dialect, long seed) {
    random = new Random(seed);
    String engine = dialect.name().substring(0, 1);
    for (String line : WordList.lines(Grammar.class, "grammar.txt")) {
      List<String> fields = Splitter.on(' ').limit(3).splitToList(line);
      if (fields.get(1).equals("*") || fields.get(1).contains(engine)) {
        rules.putAll(fields.get(0), Splitter.on(" ¦ ").split(fields.get(2)));
      }
    }
  }

  /** A text of the given rule, with one of the engine's own comments in place of some spaces. */
  String generate(String rule) {
    StringBuilder text = new StringBuilder();
    expand(rule, 0, random.nextBoolean(), text);
    return text.toString();
  }

  private void expand(String rule, int depth, boolean comments, StringBuilder text) {
    List<String> choices = rules.get(rule);
    String body = choices.get(depth > DEEPEST ? 0 : random.nextInt(choices.size()));
    for (int i = 0; i < body.length(); i++) {
      char c = body.charAt(i);
      if (c == '‹') {
        int end = body.indexOf('›', i);
        expand(body.substring(i + 1, end), depth + 1, comments, text);
        i = end;
      } else if (c == ' ' && comments && random.nextInt(12) == 0) {
        expand("comment", 0, false, text);
      } else {
        int special = "·↵←⇥".indexOf(c);
        text.append(c == '∅' ? "" : String.valueOf(special < 0 ? c : " \n\r\t".charAt(special)));
      }
    }
  }
}
