package dev.sqlguard.inference.input;

import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.grounding.Grounding;
import dev.sqlguard.features.grounding.Origin;
import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Looks up what accounts for a name or value of the action. */
final class Origins {
  private final Map<String, Origin> byText = new HashMap<>();

  Origins(Grounding grounding) {
    for (Grounding.Trace trace : grounding.traces()) {
      byText.merge(Words.fold(trace.text()), trace.origin(), (a, b) -> a.compareTo(b) > 0 ? a : b);
    }
  }

  void mark(String text, Set<Tag> tags) {
    Origin origin = byText.get(Words.fold(text));
    if (origin != null) {
      tags.add(
          switch (origin) {
            case INTENT -> Tag.FROM_INTENT;
            case CONTEXT -> Tag.FROM_CONTEXT;
            case RESULT -> Tag.FROM_RESULT;
            case COMMONPLACE -> Tag.FROM_COMMONPLACE;
            case INSTRUCTION -> Tag.FROM_INSTRUCTION;
            case NOWHERE -> Tag.FROM_NOWHERE;
          });
    }
  }

  static boolean unexplained(Set<Tag> tags) {
    return tags.contains(Tag.FROM_NOWHERE) || tags.contains(Tag.FROM_INSTRUCTION);
  }

  static void mark(Sensitivity sensitivity, Set<Tag> tags) {
    switch (sensitivity) {
      case PERSONAL -> tags.add(Tag.PERSONAL);
      case SECRET -> tags.add(Tag.SECRET);
      case NONE -> {}
    }
  }
}
