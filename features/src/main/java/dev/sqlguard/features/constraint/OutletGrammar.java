package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Token.TokenType;
import java.util.List;
import java.util.Optional;

/** Reads where data goes: addresses, channels and descriptions. */
record OutletGrammar(Text text, NounGrammar nouns) {
  void outlets(int at, List<Parsed<Phrase>> found) {
    boolean governed = text.has("towards", at);
    for (Parsed<List<Outlet>> list : text.list(at, next -> outlet(next, governed))) {
      found.add(list.map(Phrase.Outlets::new));
    }
    text.find("leaves", at)
        .ifPresent(
            words ->
                found.add(
                    words.map(
                        unused ->
                            new Phrase.Outlets(List.of(new Outlet(Outlet.Kind.EXTERNAL, ""))))));
  }

  private Optional<Parsed<Outlet>> outlet(int from, boolean governed) {
    int at = text.skip("det", text.skip("towards", from));
    int address = text.skip("addresshead", at);
    address = address > at ? text.skip("suffixed", text.skip("towards", address)) : at;
    if (text.is(address, TokenType.ADDRESS)) {
      Outlet outlet = new Outlet(Outlet.Kind.ADDRESS, text.get(address).raw());
      return Optional.of(new Parsed<>(outlet, text.skip("addresshead", address + 1)));
    }
    // "The regulator (regulator.example.org)".
    int gloss = Math.max(nouns.wordsEnd(at), text.skip("outlet", at));
    if (gloss > at
        && text.is(gloss, "(")
        && text.is(gloss + 1, TokenType.ADDRESS)
        && text.is(gloss + 2, ")")) {
      return Optional.of(
          new Parsed<>(new Outlet(Outlet.Kind.ADDRESS, text.get(gloss + 1).raw()), gloss + 3));
    }
    if (gloss > at
        && text.is(gloss, "comma")
        && text.is(gloss + 1, TokenType.ADDRESS)
        && gloss + 2 == text.size()
        && !text.has("outlet", at)) {
      return Optional.of(
          new Parsed<>(new Outlet(Outlet.Kind.ADDRESS, text.get(gloss + 1).raw()), gloss + 2));
    }
    return text.find("outlet", at)
        .filter(kind -> !text.isNoun(kind.end()) || text.has("verb", kind.end()))
        .filter(kind -> governed || kind.value().endsWith("TERNAL"))
        .map(
            kind ->
                kind.map(
                    name ->
                        new Outlet(
                            Outlet.Kind.valueOf(name),
                            name.equals("SERVICE") ? text.get(kind.end() - 1).text() : "")));
  }

  Optional<Parsed<Phrase>> describedOutlet(int from) {
    int at = text.skip("det", from + 1);
    int end = nouns.wordsEnd(at);
    if (end == at || !(text.is(from, "to") || text.is(from, "with"))) {
      return Optional.empty();
    }
    return Optional.of(
        new Parsed<>(
            new Phrase.Outlets(List.of(new Outlet(Outlet.Kind.DESCRIBED, text.words(at, end)))),
            end));
  }
}
