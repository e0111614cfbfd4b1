package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Phrase.Filler;
import dev.sqlguard.features.constraint.Phrase.Marker;
import dev.sqlguard.features.constraint.Token.TokenType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Lists the phrases that can start at a token, the likeliest first. */
final class PhraseGrammar {

  private final Text text;
  private final NounGrammar nouns;
  private final ConditionGrammar conditions;

  PhraseGrammar(Text text) {
    this.text = text;
    this.nouns = new NounGrammar(text);
    this.conditions = new ConditionGrammar(text, nouns);
  }

  List<Parsed<Phrase>> at(int at) {
    List<Parsed<Phrase>> found = new ArrayList<>();
    new ConsentGrammar(text).consent(at).ifPresent(found::add);
    places(at, found);
    for (Parsed<String> cue : Lexicon.all("cue", text.tokens(), at)) {
      found.add(cue.map(name -> new Marker(Cue.valueOf(name))));
    }
    fillers(at, found);
    found.addAll(conditions.tests(at));
    verbs(at, found);
    roles(at).ifPresent(found::add);
    OutletGrammar outlets = new OutletGrammar(text, nouns);
    outlets.outlets(at, found);
    // The phrase that takes in most words goes first; names, which fit anything, go last.
    found.sort((a, b) -> b.end() - a.end());
    if (text.has("light", at) || text.has("wrap", at) || text.has("filterverb", at)) {
      found.add(new Parsed<>(new Filler(), Math.max(at + 1, text.skip("light", at))));
    }
    int start = text.skip("prep", at);
    List<Parsed<Phrase>> things = new ArrayList<>();
    String preposition =
        text.has("all", start) ? Phrase.Things.ALL : start > at ? text.get(at).text() : "";
    // After "unless" a bare word is a state, and no name: "unless they are cancelled".
    boolean state = start == at && text.slice(0, at).contains("unless");
    for (Parsed<List<Target>> list :
        state || namesChannel(start) ? List.<Parsed<List<Target>>>of() : nouns.things(start)) {
      things.add(list.map(targets -> new Phrase.Things(targets, preposition)));
    }
    boolean dataFirst = text.find("class", at).filter(name -> name.end() > at + 1).isPresent();
    boolean tableFirst =
        text.is(at, "the") && text.has("head", at + 2) && !text.has("place", at + 1);
    found.addAll(dataFirst || tableFirst ? 0 : found.size(), things);
    outlets.describedOutlet(at).ifPresent(found::add);

    return found;
  }

  /** "Slack posts" are not posts of a table called slack. */
  private boolean namesChannel(int at) {
    return text.find("outlet", at)
        .filter(outlet -> outlet.value().equals("SERVICE") && text.has("postings", outlet.end()))
        .isPresent();
  }

  private void fillers(int at, List<Parsed<Phrase>> found) {
    // Beside "only", an idle phrase is the whole point: "only through this tool".
    text.find("filler", at)
        .filter(
            words ->
                !(text.has("prep", at) || text.has("towards", at))
                    || !(isOnly(at - 1) || isOnly(words.end())))
        .ifPresent(words -> found.add(words.map(unused -> new Filler())));
    text.find("reason", at)
        .filter(words -> at == 0 || IntStream.range(0, text.size()).noneMatch(this::isOnly))
        .ifPresent(words -> found.add(words.map(unused -> new Filler())));
    text.find("actor", at).ifPresent(words -> found.add(words.map(unused -> new Filler())));
    // "Any query that deletes rows" is a delete.
    text.find("relative", at)
        .filter(words -> text.has("verb", words.end()))
        .ifPresent(words -> found.add(words.map(unused -> new Filler())));
    // "The support bot" is whoever was given the constraint.
    int name = text.skip("det", at);
    for (int end = name + 1; end <= nouns.wordsEnd(name); end++) {
      int agent = text.is(end, "'s") ? end + 1 : end;
      if (text.has("agent", agent)) {
        found.add(new Parsed<>(new Filler(), agent + 1));
      }
    }
    if (text.has("det", at)) {
      int next = text.skip("det", at);
      if (text.hasCue(Cue.ONLY, next)
          || text.hasCue(Cue.CAP, next)
          || text.has("lacks", next)
          || text.hasCue(Cue.READ_ONLY, next)
          || text.hasCue(Cue.FROZEN, next)) {
        found.add(new Parsed<>(new Filler(), next));
      }
    }
    if (at > 1
        && text.hasCue(Cue.READ_ONLY, at - 2)
        && (text.has("verbhead", at) || text.has("readonlyhead", at))) {
      found.add(new Parsed<>(new Filler(), at + 1));
    }
    if (text.is(at, "and") && !conditions.tests(text.skip("light", at + 1)).isEmpty()) {
      found.add(new Parsed<>(new Filler(), at + 1));
    } else if (text.is(at, "and")
        && text.hasCue(Cue.HAVE, at + 1)
        && !conditions.tests(at + 2).isEmpty()) {
      found.add(new Parsed<>(new Filler(), at + 2));
    }
    for (Parsed<List<String>> places : text.list(at, next -> place(next, true))) {
      if (!text.has("prep", at) && text.has("included", places.end())) {
        found.add(new Parsed<>(new Marker(Cue.EVERYWHERE), text.skip("included", places.end())));
      }
    }
    int even = text.skip("everywhere", at);
    if (even > at) {
      for (Parsed<List<String>> places : text.list(even, next -> place(next, true))) {
        found.add(places.map(unused -> new Marker(Cue.EVERYWHERE)));
      }
    }
  }

  private boolean isOnly(int at) {
    return at >= 0
        && text.hasCue(Cue.ONLY, at)
        && !(at > 0
            && (text.hasCue(Cue.READ_ONLY, at - 1) || text.hasCue(Cue.APPEND_ONLY, at - 1)));
  }

  private void verbs(int at, List<Parsed<Phrase>> found) {
    int start = text.has("verb", at) ? at : text.skip("beforeverb", at);
    for (Parsed<List<Verb>> list : text.list(text.skip("including", at), this::verb)) {
      if (text.has("including", at) || text.has("included", list.end())) {
        found.add(
            new Parsed<>(new Phrase.MoreVerbs(list.value()), text.skip("included", list.end())));
      }
    }
    text.find("anyuse", at)
        .ifPresent(
            words -> found.add(words.map(unused -> new Phrase.MoreVerbs(List.of(Verb.QUERY)))));
    for (Parsed<List<Verb>> list : text.list(start, this::verb)) {
      if (!text.is(at, "in") || !text.has("outlet", text.skip("det", at + 1))) {
        found.add(list.map(verbs -> new Phrase.Verbs(verbs, false)));
      }
    }
    // "Change data in orders" and "write files" may also be a shorter verb and its object.
    for (Parsed<String> verb : Lexicon.all("verb", text.tokens(), at)) {
      if (verb.end() == at + 1
          && text.skip("verb", at) > at + 1
          && text.isNoun(text.skip("verb", at))) {
        found.add(verb.map(name -> new Phrase.Verbs(List.of(Verb.valueOf(name)), false)));
      }
    }
    text.find("moves", at)
        .ifPresent(
            verb -> found.add(verb.map(v -> new Phrase.Verbs(List.of(Verb.valueOf(v)), true))));
  }

  private Optional<Parsed<Verb>> verb(int from) {
    int at = text.skip("det", from);
    // One hands out passwords by showing them, and credits by writing them.
    if (text.has("handout", at) && text.contains("class")) {
      return Optional.of(new Parsed<>(Verb.RETURN, text.skip("handout", at)));
    }
    return text.find("verb", at)
        .filter(verb -> text.skip("class", at) <= verb.end())
        .map(verb -> new Parsed<>(Verb.valueOf(verb.value()), text.skip("verbhead", verb.end())));
  }

  private void places(int at, List<Parsed<Phrase>> found) {
    boolean governed = text.has("prep", at);
    for (Parsed<List<String>> list : text.list(at, next -> place(next, governed))) {
      found.add(list.map(names -> new Phrase.Places(names, governed ? text.get(at).text() : "")));
    }
  }

  private Optional<Parsed<String>> place(int from, boolean governed) {
    int at = text.skip("det", text.skip("prep", from));
    Optional<Parsed<String>> place = text.find("place", at);
    if (place.isEmpty()) {
      // "Live" and "test" are places in "on test" and "the live database", but not in "test
      // orders".
      place =
          text.find("weakplace", at)
              .filter(
                  weak ->
                      text.has("placehead", weak.end())
                          || text.hasCue(Cue.COLON, weak.end())
                          || text.hasCue(Cue.BE, weak.end())
                          || (governed
                              && !text.isNoun(weak.end())
                              && !text.has("head", weak.end())));
    }
    return place
        .filter(name -> !text.is(name.end(), "schema") && !text.is(name.end(), "table"))
        .map(name -> new Parsed<>(name.value(), text.skip("placehead", name.end())));
  }

  /** "The analyst role", "role ext_*", "by admins". */
  private Optional<Parsed<Phrase>> roles(int from) {
    boolean by = text.is(from, "by") && !text.has("outlet", from + 1);
    int at = text.skip("det", by || text.is(from, "as") ? from + 1 : text.skip("prep", from));
    if (text.is(at, "role") && text.isNoun(at + 1)) {
      return Optional.of(new Parsed<>(new Phrase.Roles(List.of(text.get(at + 1).raw())), at + 2));
    }
    for (Parsed<List<String>> names : text.list(at, this::roleName)) {
      boolean headed =
          text.is(names.end(), "role")
              || text.is(names.end(), "roles")
              || text.is(names.end(), "login");
      if (headed
          || (by
              && !text.isNoun(names.end())
              && !text.is(at, TokenType.NAME)
              && text.slice(0, from).contains("verb"))) {
        return Optional.of(
            new Parsed<>(new Phrase.Roles(names.value()), names.end() + (headed ? 1 : 0)));
      }
    }
    return Optional.empty();
  }

  private Optional<Parsed<String>> roleName(int at) {
    int end = at;
    while (end < nouns.wordsEnd(at) && (end == at || !text.has("role", end))) {
      end++;
    }
    return end > at ? Optional.of(new Parsed<>(text.words(at, end), end)) : Optional.empty();
  }
}
