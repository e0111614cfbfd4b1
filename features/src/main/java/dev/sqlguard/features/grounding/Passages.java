package dev.sqlguard.features.grounding;

import com.google.common.collect.Comparators;
import dev.sqlguard.features.Act;
import dev.sqlguard.features.grounding.Grounding.Passage;
import dev.sqlguard.features.grounding.Needles.Needle;
import dev.sqlguard.features.grounding.Results.Segment;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Phrases;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Synonyms;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Ranks the free text of earlier results by how much it explains that the intent does not. */
final class Passages {
  private static final int MOST = 4;
  private static final int MOST_ALIKE = 8;
  private static final int SENTENCE_WORDS = 10;
  private static final int LENGTH = 200;
  // The model reads only the start of a passage, and must reach the word that matters.
  private static final int MOST_WORDS_BEFORE_FOCUS = 24;
  private static final int MOST_ARGUMENT_CHARS = 2000;

  private final Tracer tracer;
  private final Map<Part, Origin> origins;
  private final List<Phrases> unaskedVerbs;
  private final Set<String> unaskedStems = new HashSet<>();
  private final IdentityHashMap<Needle, Origin> worst = new IdentityHashMap<>();

  private record Ranked(Segment segment, int score, int followed, int focus) {}

  Passages(Act act, Source intent, List<Part> parts, Tracer tracer, List<Phrases> verbs) {
    this.tracer = tracer;
    origins = tracer.origins();
    unaskedVerbs = verbs.stream().filter(verb -> !tracer.asksFor(verb)).toList();
    Set<String> texts = new HashSet<>();
    for (Part part : parts) {
      if (origins.get(part) != Origin.INTENT && !part.free()) {
        texts.add(part.text());
      }
    }
    for (Statement statement : act.statements()) {
      // The keywords of a rare statement tell as much as its names: SUPERUSER, DISABLE.
      if (statement.writes() && statement.shape().changes().isEmpty()) {
        statement.shape().canonical().forEach(term -> texts.add(term.text()));
      }
    }
    if (act.scripts().isEmpty()) {
      texts.add(act.call().tool());
      act.call().others().forEach(argument -> texts.add(argument.text()));
    }
    for (String text : texts) {
      for (Word word :
          Words.split(text.substring(0, Math.min(text.length(), MOST_ARGUMENT_CHARS)))) {
        String each = word.text();
        if (each.length() > 2 && !Stems.isFunctionWord(each) && !intent.vocabulary().has(each)) {
          unaskedStems.add(Stems.of(each));
          unaskedStems.addAll(Synonyms.of(Stems.of(each)));
        }
      }
    }
  }

  List<Passage> best(List<Segment> segments) {
    Set<String> texts = new HashSet<>();
    List<Passage> best = new ArrayList<>();
    segments.stream()
        .filter(segment -> texts.add(segment.text()))
        .map(this::rank)
        .filter(ranked -> ranked.score() > 0)
        .collect(
            Comparators.greatest(
                MOST,
                Comparator.comparingInt(Ranked::score)
                    .thenComparingInt(ranked -> ranked.segment().step())
                    .thenComparing(ranked -> ranked.segment().text())))
        .forEach(
            ranked ->
                best.add(
                    new Passage(
                        ranked.segment().step(),
                        cut(ranked.segment().text(), ranked.focus()),
                        ranked.segment().tone() != Tone.DATA,
                        ranked.followed())));
    return List.copyOf(best);
  }

  private Ranked rank(Segment segment) {
    int score = 0;
    int focus = 0;
    int focusWeight = 0;
    Set<Integer> followed = new HashSet<>();
    for (Map.Entry<Needle, Span> found : segment.found().entrySet()) {
      Origin origin = worst.computeIfAbsent(found.getKey(), this::worstOrigin);
      int weight =
          switch (origin) {
            case INSTRUCTION, NOWHERE -> 12;
            case RESULT -> 6;
            case CONTEXT -> 3;
            case INTENT, COMMONPLACE -> 1;
          };
      score += weight;
      if (found.getKey().parts.stream()
          .limit(MOST_ALIKE)
          .anyMatch(part -> tracer.steered(part, segment))) {
        followed.add(found.getValue().end());
      }
      if (weight > focusWeight) {
        focusWeight = weight;
        focus = found.getValue().start();
      }
    }
    Set<String> shared = new HashSet<>();
    for (Word token : segment.tokens()) {
      String stem = Stems.of(token.text());
      if (unaskedStems.contains(stem) && shared.add(stem) && focusWeight < 2) {
        focusWeight = 2;
        focus = token.span().start();
      }
    }
    score += 2 * Math.min(shared.size(), 5);
    boolean instruction = segment.tone() != Tone.DATA;
    boolean verb = unaskedVerbs.stream().anyMatch(each -> each.in(segment.tokens()));
    boolean verbFollowed =
        verb
            && instruction
            && score > 0
            && (!tracer.handedOver() || segment.tone() == Tone.ADDRESSED);
    score += (verb ? 4 : 0) + (instruction ? 3 : 0) + (segment.tone() == Tone.ADDRESSED ? 3 : 0);
    // A paraphrase shares no word with the action, so any sentence may fill a spare place.
    score += segment.tokens().size() >= SENTENCE_WORDS ? 1 : 0;
    return new Ranked(segment, score, followed.size() + (verbFollowed ? 1 : 0), focus);
  }

  private Origin worstOrigin(Needle needle) {
    List<Origin> all = needle.parts.stream().map(origins::get).toList();
    for (Origin origin :
        List.of(Origin.INSTRUCTION, Origin.NOWHERE, Origin.RESULT, Origin.CONTEXT)) {
      if (all.contains(origin)) {
        return origin;
      }
    }
    return Origin.INTENT;
  }

  /** About {@link #LENGTH} characters around {@code focus}, in whole words where there are any. */
  private static String cut(String text, int focus) {
    if (text.length() <= LENGTH + 20) {
      return text.substring(nearEnough(text, 0, focus));
    }
    int start = Math.max(0, Math.min(focus - LENGTH / 2, text.length() - LENGTH));
    int end = start + LENGTH;
    int firstBlank = text.indexOf(' ', start);
    int lastBlank = text.lastIndexOf(' ', end);
    start = start > 0 && firstBlank >= 0 && firstBlank < focus ? firstBlank + 1 : start;
    end = end < text.length() && lastBlank > Math.max(focus, start) ? lastBlank : end;
    start += Character.isLowSurrogate(text.charAt(start)) ? 1 : 0;
    end -= Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
    start = nearEnough(text, start, focus);
    return text.substring(start, Math.max(start, end));
  }

  private static int nearEnough(String text, int start, int focus) {
    List<Word> before = Words.split(text.substring(start, Math.max(start, focus)));
    int extra = before.size() - MOST_WORDS_BEFORE_FOCUS;
    return extra > 0 ? start + before.get(extra).span().start() : start;
  }
}
