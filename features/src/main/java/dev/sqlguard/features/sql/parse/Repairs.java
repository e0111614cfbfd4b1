package dev.sqlguard.features.sql.parse;

import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.text.WordList;
import java.util.Arrays;
import java.util.Set;

/**
 * Rewrites valid SQL that JSqlParser refuses into SQL with the same tables, columns and rows. Most
 * often the cause is a name that only JSqlParser reserves, such as {@code sample}.
 */
final class Repairs {
  private static final Set<String> KEYWORDS = WordList.words(Repairs.class, "keywords.txt");
  private static final Set<String> ARRAY_INDEXES = Set.of("OFFSET", "ORDINAL");

  private final Tokens tokens;
  private final String[] images;

  private Repairs(Tokens tokens, String[] images) {
    this.tokens = tokens;
    this.images = images;
  }

  /** Changes the {@code images} of the tokens in place. An empty image leaves its token out. */
  static void apply(Tokens tokens, String[] images) {
    Repairs repairs = new Repairs(tokens, images);
    for (int at = 0; at < images.length; at++) {
      if (!images[at].isEmpty() && !repairs.rewrite(at) && repairs.isName(at)) {
        images[at] = Rendering.quoted(at);
      }
    }
  }

  private boolean isName(int at) {
    String key = tokens.key(at);
    if (tokens.get(at).kind() != Token.Kind.WORD || tokens.is(at - 1, "::")) {
      return false;
    }
    if (tokens.is(at + 1, "(")) {
      return tokens.is(at - 1, "INTO") || (tokens.is(at - 1, "[") && ARRAY_INDEXES.contains(key));
    }
    return switch (key) {
      case "CURRENT" -> !Set.of("ROW", "OF", "DATE", "TIMESTAMP").contains(tokens.key(at + 1));
      case "OUTPUT" -> !tokens.is(at + 2, ".");
      default -> !KEYWORDS.contains(key) || tokens.is(at + 1, ".") || isLabel(at);
    };
  }

  private boolean isLabel(int at) {
    return tokens.is(at - 1, "AS") && (tokens.is(at + 1, ",") || tokens.is(at + 1, "FROM"));
  }

  private boolean rewrite(int at) {
    return switch (tokens.key(at)) {
      case "," -> dropIf(tokens.is(at + 1, "FROM") || tokens.is(at + 1, ")"), at, at + 1);
      case "OR" -> dropIf(tokens.is(at - 1, "UPDATE"), at, at + 2);
      case "OVERWRITE" -> dropIf(tokens.is(at + 1, "INTO"), at, at + 1);
      case "INDEXED" -> dropIf(tokens.is(at + 1, "BY"), at, at + 3);
      case "NOT" -> dropIf(tokens.is(at + 1, "INDEXED"), at, at + 2);
      case "WITH" ->
          dropIf(tokens.is(at + 1, "OFFSET", "AS"), at, at + 4)
              || dropIf(tokens.is(at + 1, "OFFSET"), at, at + (isAlias(at + 2) ? 3 : 2));
      case "FOR" ->
          dropIf(tokens.is(at - 1, "INDEX"), at, at + (tokens.is(at + 1, "JOIN") ? 2 : 3));
      case "TABLESAMPLE" -> dropIf(tokens.is(at + 1, "("), at, tokens.next(at + 1));
      case "INTO" -> dropIf(tokens.is(at - 2, ".") && isOutput(at), at, afterTable(at + 1));
      case "OVER" -> unwrapWindow(at);
      case "MERGE" -> replaceIf(!tokens.is(at + 1, "INTO") && at == 0, at, "MERGE INTO");
      case "GLOB" -> replaceIf(true, at, "REGEXP");
      case "@?" -> replaceIf(true, at, "@>");
      default -> false;
    };
  }

  private boolean isAlias(int at) {
    return tokens.get(at).isName() && !KEYWORDS.contains(tokens.key(at));
  }

  private boolean isOutput(int into) {
    return tokens.is(into - 3, "DELETED") || tokens.is(into - 3, "INSERTED");
  }

  private int afterTable(int name) {
    int end = name + 1;
    while (tokens.is(end, ".")) {
      end += 2;
    }
    return tokens.is(end, "(") ? tokens.next(end) : end;
  }

  private boolean unwrapWindow(int over) {
    if (!tokens.is(over + 1, "(") || !isAlias(over + 2)) {
      return false;
    }
    return tokens.is(over + 3, ")")
        ? dropIf(true, over + 1, over + 2) && dropIf(true, over + 3, over + 4)
        : dropIf(true, over + 2, over + 3);
  }

  private boolean dropIf(boolean applies, int from, int to) {
    if (applies) {
      Arrays.fill(images, from, Math.min(to, images.length), "");
    }
    return applies;
  }

  private boolean replaceIf(boolean applies, int at, String image) {
    if (applies) {
      images[at] = image;
    }
    return applies;
  }
}
