package dev.sqlguard.features.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A token of schema text, or a bracketed group of them.
 *
 * @param text unquoted; for a group, its opening bracket
 * @param word the text in lower case if it is a bare word or a symbol, otherwise empty
 */
record Piece(Kind kind, String text, String word, int start, int end, List<Piece> inside) {
  /** What a piece is. */
  enum Kind {
    WORD,
    QUOTED,
    /** A name in PostgreSQL's {@code U&"..."}, which is never several names. */
    ESCAPED,
    STRING,
    /** Code between dollar quotes. */
    BODY,
    SYMBOL,
    COMMENT,
    NEWLINE,
    GROUP
  }

  static final Piece END = new Piece(Kind.SYMBOL, "", "", 0, 0, List.of());

  static Piece of(Kind kind, String text, int start, int end) {
    boolean bare = kind == Kind.WORD || kind == Kind.SYMBOL;
    return new Piece(kind, text, bare ? text.toLowerCase(Locale.ROOT) : "", start, end, List.of());
  }

  static Piece at(List<Piece> pieces, int index) {
    return index >= 0 && index < pieces.size() ? pieces.get(index) : END;
  }

  /** Without comments and line ends. */
  static List<Piece> code(List<Piece> pieces) {
    List<Piece> code = new ArrayList<>(pieces.size());
    for (Piece piece : pieces) {
      if (piece.kind != Kind.COMMENT && piece.kind != Kind.NEWLINE) {
        code.add(piece);
      }
    }
    return code;
  }

  static int find(List<Piece> pieces, String word, int from) {
    for (int i = from; i < pieces.size(); i++) {
      if (pieces.get(i).is(word)) {
        return i;
      }
    }
    return -1;
  }

  /** The index of the last part of the dotted name that starts at {@code index}. */
  static int lastPart(List<Piece> pieces, int index) {
    int last = index;
    while (at(pieces, last + 1).is(".") && at(pieces, last + 2).isName()) {
      last += 2;
    }
    return last;
  }

  /** Splits at commas; a comment after a comma on the same line stays with the item before. */
  static List<List<Piece>> items(List<Piece> pieces) {
    boolean commas = find(pieces, ",", 0) >= 0;
    List<List<Piece>> items = new ArrayList<>();
    List<Piece> item = new ArrayList<>();
    for (Piece piece : pieces) {
      if (piece.is(",") || piece.is(";") || piece.is("|") || (!commas && piece.endsLine())) {
        items.add(item);
        item = new ArrayList<>();
      } else if (piece.kind == Kind.COMMENT && item.isEmpty() && commas && !items.isEmpty()) {
        items.get(items.size() - 1).add(piece);
      } else {
        item.add(piece);
      }
    }
    items.add(item);
    return items;
  }

  boolean is(String lowerCase) {
    return word.equals(lowerCase);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED || kind == Kind.ESCAPED || kind == Kind.STRING;
  }

  boolean holdsText() {
    return kind == Kind.STRING || kind == Kind.BODY;
  }

  boolean isGroup() {
    return kind == Kind.GROUP;
  }

  boolean endsLine() {
    return kind == Kind.NEWLINE;
  }

  /** The text without the qualifiers that BigQuery keeps inside one pair of quotes. */
  String unqualified() {
    return kind == Kind.ESCAPED ? text : text.substring(text.lastIndexOf('.') + 1);
  }

  /** The first name of each item of a group. */
  List<String> names() {
    return items(code(inside)).stream()
        .filter(item -> at(item, 0).isName())
        .map(item -> item.get(0).text)
        .toList();
  }
}
