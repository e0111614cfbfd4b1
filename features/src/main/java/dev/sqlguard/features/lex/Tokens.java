package dev.sqlguard.features.lex;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** The tokens of one statement, never empty. Looking past either end is safe. */
public final class Tokens {
  private final List<Token> list;
  private final Token[] array;
  private final int[] partners;
  private final Token outside;
  private final boolean wellFormed;

  public Tokens(List<Token> list) {
    this.list = List.copyOf(list);
    array = list.toArray(Token[]::new);
    int end = list.get(list.size() - 1).span().end();
    outside = Token.of(Token.Kind.SYMBOL, "", end, end);
    partners = new int[list.size()];
    Arrays.fill(partners, -1);
    Deque<Integer> open = new ArrayDeque<>();
    boolean faulty = false;
    for (int i = 0; i < partners.length; i++) {
      faulty |= array[i].kind() == Token.Kind.BROKEN;
      if (is(i, "(")) {
        open.push(i);
        partners[i] = partners.length;
      } else if (is(i, ")") && open.isEmpty()) {
        faulty = true;
      } else if (is(i, ")")) {
        partners[i] = open.pop();
        partners[partners[i]] = i;
      }
    }
    wellFormed = !faulty && open.isEmpty();
  }

  public List<Token> list() {
    return list;
  }

  public int size() {
    return partners.length;
  }

  /** The token at {@code index}, or an empty symbol outside the statement. */
  public Token get(int index) {
    return index >= 0 && index < array.length ? array[index] : outside;
  }

  public String key(int index) {
    return get(index).key();
  }

  public boolean is(int index, String key) {
    return get(index).is(key);
  }

  public boolean is(int index, String first, String second) {
    return is(index, first) && is(index + 1, second);
  }

  /** The index of the parenthesis that matches the one at {@code index}; outside if none does. */
  public int partner(int index) {
    return partners[index];
  }

  /** The index after the token at {@code index}, or after the whole group that it opens. */
  public int next(int index) {
    return is(index, "(") ? Math.min(partners[index] + 1, size()) : index + 1;
  }

  /** Where the group that holds {@code index} ends: at its parenthesis, or with the statement. */
  public int groupEnd(int index) {
    int at = index;
    while (at < size() && !is(at, ")")) {
      at = next(at);
    }
    return Math.min(at, size());
  }

  /** The first of {@code keys} from {@code from} on, at that level of parentheses; or -1. */
  public int find(int from, String... keys) {
    List<String> wanted = Arrays.asList(keys);
    for (int at = from; at < size() && !is(at, ")"); at = next(at)) {
      if (wanted.contains(key(at)) && !is(at - 1, ".")) {
        return at;
      }
    }
    return -1;
  }

  public Span span() {
    return span(0, size());
  }

  /** The text that the tokens from {@code from} up to but not including {@code to} cover. */
  public Span span(int from, int to) {
    return new Span(get(from).span().start(), get(Math.max(from, to - 1)).span().end());
  }

  /** Whether every token is readable and every parenthesis matched. */
  public boolean wellFormed() {
    return wellFormed;
  }
}
