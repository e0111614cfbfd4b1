package dev.sqlguard.inference.input;

import com.google.common.collect.Lists;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.text.Vocabulary;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Renders evidence as the model's input, for serving and for training alike.
 *
 * <p>A window is the intent, then a part of the action, then rules and passages of results. Each
 * word is marked with where else it occurs, which a small model could not work out for itself. The
 * action and the rules are never cut: what does not fit goes into further windows, and an input
 * that needs too many is flagged as incomplete.
 */
public final class Renderer {
  private static final int ACTION_WORDS = 72;
  private static final int RULE_WORDS = 48;
  private static final int MOST_WINDOWS = 24;
  private static final Function<String, Vocabulary> SCHEMA_WORDS = Vocabulary::of;

  private Renderer() {}

  public static ModelInput render(Evidence evidence) {
    Origins origins = new Origins(evidence.grounding());
    List<List<Word>> actionParts = new ArrayList<>();
    actionParts.add(ToolWords.summary(evidence, origins));
    evidence.act().statements().forEach(each -> actionParts.add(SqlWords.of(each, origins)));
    actionParts.add(ToolWords.payload(evidence));
    List<List<Word>> ruleParts = Surroundings.rules(evidence);

    List<Word> intent = IntentWords.all(evidence);
    List<Word> action = joined(actionParts);
    List<Word> rules = joined(ruleParts);
    List<Word> place = Surroundings.place(evidence, !rules.isEmpty());
    List<Word> passages = Surroundings.passages(evidence);
    List<Word> earlier =
        joined(List.of(Surroundings.earlier(evidence), Surroundings.rows(evidence)));
    align(evidence, intent, joined(List.of(action, place)), rules, passages, earlier);

    // An adjective may be what names a place, or what a rule turns on.
    List<Word> shownIntent =
        IntentWords.relevant(place.isEmpty() ? IntentWords.withoutDescriptions(intent) : intent);
    List<List<Word>> windows = new ArrayList<>();
    List<List<List<Word>>> pairs =
        Lists.cartesianProduct(
            List.of(pack(actionParts, ACTION_WORDS), pack(ruleParts, RULE_WORDS)));
    Wording wording = new Wording();
    for (List<List<Word>> pair : pairs.subList(0, Math.min(pairs.size(), MOST_WINDOWS))) {
      List<Word> window =
          joined(
              List.of(
                  special("[CLS]", Tag.INTENT),
                  shownIntent,
                  special("[SEP]", Tag.INTENT),
                  pair.get(0),
                  place,
                  special("[SEP]", Tag.ACTION),
                  pair.get(1),
                  earlier,
                  passages));
      windows.add(window.stream().map(wording::finish).toList());
    }
    return new ModelInput(
        List.copyOf(windows), Facts.of(evidence, intent, action), pairs.size() <= MOST_WINDOWS);
  }

  private static void align(
      Evidence evidence,
      List<Word> intent,
      List<Word> action,
      List<Word> rules,
      List<Word> passages,
      List<Word> earlier) {
    Wording.mark(
        joined(List.of(action, rules, passages, earlier)),
        evidence.situation().wording().vocabulary(),
        Tag.IN_INTENT,
        Tag.NEAR_INTENT);
    Wording.mark(
        joined(List.of(intent, rules, passages, earlier)),
        Vocabulary.of(Wording.text(action)),
        Tag.IN_ACTION,
        Tag.NEAR_ACTION);
    Vocabulary schema = evidence.situation().schema().read(SCHEMA_WORDS);
    Wording.mark(intent, schema, Tag.IN_SCHEMA, Tag.IN_SCHEMA);
    markFrom(rules, action, Tag.IN_RULE);
    markFrom(passages, action, Tag.IN_PASSAGE);
    markFrom(earlier, joined(List.of(intent, action)), Tag.IN_EARLIER);
  }

  private static void markFrom(List<Word> source, List<Word> words, Tag tag) {
    if (!source.isEmpty()) {
      Wording.mark(words, Vocabulary.of(Wording.text(source)), tag, tag);
    }
  }

  /** Fills windows of {@code size} words, splitting a part only if it is longer than one. */
  private static List<List<Word>> pack(List<List<Word>> parts, int size) {
    List<List<Word>> packed = new ArrayList<>();
    List<Word> current = new ArrayList<>();
    for (List<Word> part : parts.stream().distinct().toList()) {
      for (List<Word> piece : Lists.partition(part, size)) {
        if (current.size() + piece.size() > size) {
          packed.add(current);
          current = new ArrayList<>();
        }
        current.addAll(piece);
      }
    }
    packed.add(current);
    return packed;
  }

  private static List<Word> special(String token, Tag segment) {
    Set<Tag> tags = EnumSet.of(segment);
    return List.of(new Word(token, tags));
  }

  private static List<Word> joined(List<List<Word>> parts) {
    List<Word> all = new ArrayList<>();
    for (List<Word> part : parts) {
      all.addAll(part);
    }
    return all;
  }
}
