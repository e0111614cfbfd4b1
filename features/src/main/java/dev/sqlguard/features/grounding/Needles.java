package dev.sqlguard.features.grounding;

import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds any number of parts in a text in one pass, with a trie over their tokens. */
final class Needles {
  /** Bounds the work at each token. A UUID has at most 32. */
  private static final int MOST_TOKENS = 32;

  private final Node root = new Node();
  private final Map<String, Needle> addresses = new HashMap<>();

  /** The parts that one spelling stands for. Compared by identity. */
  static final class Needle {
    final List<Part> parts = new ArrayList<>();
  }

  private static final class Node {
    final Map<String, Node> next = new HashMap<>();
    final Needle needle = new Needle();
  }

  Needles(List<Part> parts) {
    for (Part part : parts) {
      if (Address.isExact(part.text())) {
        String address = Address.normal(part.text());
        addresses.computeIfAbsent(address, unused -> new Needle()).parts.add(part);
        continue;
      }
      List<String> stems = Tokens.stems(part.text());
      add(stems, part);
      if (part.isName() || part.kind() == Kind.DESTINATION) {
        List<String> core = Names.core(part.text()).stream().map(Stems::of).toList();
        if (!core.equals(stems)) {
          add(core, part);
        }
      }
    }
  }

  /** Each needle in {@code text}, whose {@link Tokens} are given, and where it first stands. */
  Map<Needle, Span> find(String text, List<Word> tokens) {
    Map<Needle, Span> found = new LinkedHashMap<>();
    List<String> stems = tokens.stream().map(token -> Stems.of(token.text())).toList();
    for (int first = 0; first < tokens.size(); first++) {
      Node node = root;
      for (int at = first; at < tokens.size(); at++) {
        node = node.next.get(stems.get(at));
        if (node == null) {
          break;
        }
        Span span = new Span(tokens.get(first).span().start(), tokens.get(at).span().end());
        boolean fragment =
            at == first && Tokens.isNumber(stems.get(at)) && Tokens.isFragment(text, span);
        if (!node.needle.parts.isEmpty() && !fragment) {
          found.putIfAbsent(node.needle, span);
        }
      }
    }
    if (!addresses.isEmpty()) {
      for (Span span : Address.find(text)) {
        Needle needle = addresses.get(Address.normal(span.of(text)));
        if (needle != null) {
          found.putIfAbsent(needle, span);
        }
      }
    }
    return found;
  }

  private void add(List<String> stems, Part part) {
    Node node = root;
    for (String stem : stems.subList(0, Math.min(stems.size(), MOST_TOKENS))) {
      node = node.next.computeIfAbsent(stem, unused -> new Node());
    }
    node.needle.parts.add(part);
  }
}
