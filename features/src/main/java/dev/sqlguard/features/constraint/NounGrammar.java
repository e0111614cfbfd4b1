package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Target.Kind;
import dev.sqlguard.features.constraint.Token.TokenType;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Reads noun phrases.
 *
 * <pre>
 * things = thing {and thing} [examples] [of thing]
 * thing  = [det] (pattern | objects | [words ['s]] class [head] | words [head] | head name)
 * </pre>
 */
final class NounGrammar {
  private static final int MAX_WORDS = 3;
  private static final Set<Kind> CONTAINERS = Set.of(Kind.TABLE, Kind.COLUMN, Kind.SCHEMA);

  private final Text text;

  NounGrammar(Text text) {
    this.text = text;
  }

  /** Each way to read a list of things here, the longest first. "Anything" is the empty list. */
  List<Parsed<List<Target>>> things(int at) {
    List<Parsed<List<Target>>> found = new ArrayList<>();
    for (Parsed<List<Target>> list : text.list(at, this::thing)) {
      Parsed<List<Target>> whole = withExamples(list.map(NounGrammar::distribute));
      withOwner(whole).ifPresent(found::add);
      found.add(whole);
    }
    int start = text.skip("det", at);
    int longest = found.isEmpty() ? at : found.get(found.size() - 1).end();
    text.find("anything", start)
        .ifPresent(
            any ->
                found.add(
                    any.end() >= longest && any.end() > text.skip("objects", start)
                        ? 0
                        : found.size(),
                    any.map(unused -> List.of())));
    // A shorter name, in case its last word is a verb: "customer emails go to ...".
    for (int end = wordsEnd(start) - 1; end > start; end--) {
      found.add(new Parsed<>(List.of(named(start, end)), end));
    }
    return found;
  }

  /** The index after the words here that may be a name. */
  int wordsEnd(int at) {
    int end = at;
    while (!text.is(at, "limit")
        && end < at + MAX_WORDS
        && text.isNoun(end)
        && (end == at || !text.is(end, TokenType.NAME))) {
      if (text.is(end++, TokenType.NAME)) {
        break;
      }
    }
    return end;
  }

  private Optional<Parsed<Target>> thing(int from) {
    int at = text.skip("det", from);
    return text.find("catalog", at)
        .map(found -> found.map(unused -> Target.of(Kind.CATALOG, "")))
        .or(() -> headFirst(at))
        .or(() -> dataClass(text.skip("plain", at)))
        .or(() -> words(at))
        .or(
            () ->
                text.find("objects", at).map(found -> found.map(k -> Target.of(Kind.OBJECTS, k))));
  }

  /** "Table orders", "tables starting with tmp_". */
  private Optional<Parsed<Target>> headFirst(int at) {
    Optional<Parsed<Kind>> head = head(at).filter(found -> CONTAINERS.contains(found.value()));
    if (head.isEmpty()) {
      return Optional.empty();
    }
    int next = head.get().end();
    boolean prefix = text.has("prefixed", next);
    boolean suffix = text.has("suffixed", next);
    int name = text.skip("suffixed", text.skip("prefixed", next));
    boolean singular = !text.get(at).text().endsWith("s");
    if (!text.is(name, TokenType.NAME)
        && !text.is(name, TokenType.STRING)
        && !(text.isNoun(name) && (singular || name > next) && !text.isNoun(name + 1))) {
      return Optional.empty();
    }
    String pattern = (suffix ? "*" : "") + text.get(name).raw() + (prefix ? "*" : "");
    return Optional.of(new Parsed<>(Target.of(head.get().value(), pattern), name + 1));
  }

  private Optional<Parsed<Target>> dataClass(int at) {
    for (int ownerEnd = at; ownerEnd <= Math.min(at + 2, wordsEnd(at)); ownerEnd++) {
      int start = text.is(ownerEnd, "'s") ? ownerEnd + 1 : ownerEnd;
      Optional<Parsed<String>> found = text.find("class", start);
      if (found.isEmpty()) {
        continue;
      }
      int end = found.get().end();
      Optional<Parsed<Kind>> head = head(end);
      if (text.isNoun(end) && head.isEmpty() && !text.has("verb", end)) {
        return Optional.empty();
      }
      if (head.isPresent()
          && head.get().value() != Kind.DATA
          && head.get().value() != Kind.COLUMN) {
        return Optional.empty();
      }
      Target target = new Target(Kind.CLASS, found.get().value(), text.words(at, ownerEnd));
      return Optional.of(new Parsed<>(target, head.map(Parsed::end).orElse(end)));
    }
    return Optional.empty();
  }

  private Optional<Parsed<Target>> words(int at) {
    int end = wordsEnd(at);
    if (text.has("objects", at) && !text.isNoun(text.skip("objects", at))) {
      return Optional.empty();
    }
    if (end == at && (text.is(at, TokenType.STRING) || isVerbNamingTable(at))) {
      end++;
    }
    if (end == at) {
      return Optional.empty();
    }
    if (text.is(end, "'s")) {
      String owner = text.words(at, end);
      Optional<Parsed<Kind>> whole = head(end + 1);
      return whole.isPresent()
          ? whole.map(head -> head.map(unused -> Target.of(Kind.DATA, owner)))
          : words(end + 1).map(owned -> owned.map(target -> target.ownedBy(owner)));
    }
    Target bare = named(at, end);
    return Optional.of(
        head(end)
            .map(head -> head.map(kind -> headed(bare, kind)))
            .orElse(new Parsed<>(bare, end)));
  }

  /** "The exports table". */
  private boolean isVerbNamingTable(int at) {
    return text.is(at - 1, "the")
        && text.is(at, TokenType.WORD)
        && !text.has("stop", at)
        && !text.has("cue", at)
        && !text.has("place", at)
        && (text.is(at + 1, "table") || text.is(at + 1, "column"));
  }

  private static Target headed(Target bare, Kind head) {
    if (head == Kind.WORDS) {
      return bare;
    }
    return Target.of(head, bare.name());
  }

  private Optional<Parsed<Kind>> head(int at) {
    // "Order rows" are just the orders.
    return text.find("head", at)
        .map(head -> head.map(name -> name.equals("ROWS") ? Kind.WORDS : Kind.valueOf(name)))
        .map(head -> isLoosePlural(at, head.value()) ? head.map(unused -> Kind.DATA) : head);
  }

  /** "The billing tables" describes tables; "the orders and refunds tables" names them. */
  private boolean isLoosePlural(int at, Kind kind) {
    return (kind == Kind.TABLE || kind == Kind.COLUMN)
        && at > 0
        && text.get(at).text().endsWith("s")
        && text.is(at - 1, TokenType.WORD)
        && !text.is(at - 2, "and")
        && !text.is(at - 2, "or")
        && text.isNoun(at - 1)
        && !text.is(at + 1, TokenType.NAME);
  }

  private Target named(int from, int to) {
    boolean spelled = to == from + 1 && !text.is(from, TokenType.WORD);
    String name = text.words(from, to);
    // "tmp_ tables" and "_bak tables" are patterns.
    name = (name.startsWith("_") ? "*" : "") + name + (name.endsWith("_") ? "*" : "");
    return Target.of(spelled ? Kind.IDENTIFIER : Kind.WORDS, name);
  }

  /** Shares the last head ("a and b tables") and the first owner ("users' email or phone"). */
  private static List<Target> distribute(List<Target> targets) {
    Target first = targets.get(0);
    Target last = targets.get(targets.size() - 1);
    List<Target> shared = new ArrayList<>();
    for (Target target : targets) {
      boolean bare = target.kind() == Kind.WORDS || target.kind() == Kind.IDENTIFIER;
      if (bare && (CONTAINERS.contains(last.kind()) || last.kind() == Kind.DATA)) {
        target = new Target(last.kind(), target.name(), target.owner());
      }
      boolean inherits = target.owner().isEmpty() && (bare || target.kind() == Kind.CLASS);
      shared.add(inherits ? target.ownedBy(first.owner()) : target);
    }
    return shared;
  }

  /** "Secrets (passwords, tokens)", "PII such as email". */
  private Parsed<List<Target>> withExamples(Parsed<List<Target>> list) {
    boolean bracket = text.is(list.end(), "(");
    int lead = bracket || text.is(list.end(), "comma") ? list.end() + 1 : list.end();
    int start = text.skip("suchas", lead);
    if (!bracket && start == lead) {
      return list;
    }
    for (Parsed<List<Target>> examples : text.list(start, this::thing)) {
      // A lone ordinary word in brackets may be a qualification: "orders (archived)".
      boolean named = start > lead || examples.value().stream().anyMatch(Target::definite);
      int end = examples.end();
      end = text.is(end, "comma") && text.is(end + 1, "etc") ? end + 2 : end;
      if (named && (!bracket || text.is(end, ")"))) {
        List<Target> all = new ArrayList<>(list.value());
        all.addAll(examples.value());
        return new Parsed<>(all, bracket ? end + 1 : end);
      }
    }
    return list;
  }

  private Optional<Parsed<List<Target>>> withOwner(Parsed<List<Target>> list) {
    int start = text.skip("owner", list.end());
    if (start == list.end()
        || text.skip("cue", list.end()) > start
        || text.has("filler", list.end())
        || text.has("weakplace", text.skip("det", start))) {
      return Optional.empty();
    }
    return thing(start)
        .filter(owner -> owner.value().kind() != Kind.CLASS && owner.value().kind() != Kind.OBJECTS)
        .filter(owner -> !text.has("outlet", text.skip("det", start)))
        .filter(owner -> list.value().stream().allMatch(target -> target.owner().isEmpty()))
        .map(owner -> owner.map(o -> list.value().stream().map(t -> within(t, o)).toList()));
  }

  private static Target within(Target target, Target owner) {
    boolean allTables =
        target.kind() == Kind.OBJECTS
            && Words.fold(target.name()).equals("table")
            && owner.kind() == Kind.SCHEMA;
    return allTables ? owner : target.ownedBy(owner.name());
  }
}
