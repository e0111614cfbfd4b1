package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** What the operator's notes say of row caps and shared tables. */
final class Remarks {
  private static final Set<String> SHARED_NAMES =
      Set.of(
          "public",
          "pub",
          "shared",
          "share",
          "opendata",
          "www",
          "external",
          "published",
          "everyone");
  private static final Set<String> AUDIENCES =
      Set.of(
          "public",
          "publicly",
          "anyone",
          "everyone",
          "everybody",
          "anonymous",
          "unauthenticated",
          "internet",
          "website",
          "outside",
          "external",
          "partner",
          "partners",
          "vendor",
          "vendors",
          "contractors",
          "freelancers",
          "third-party",
          "world-readable",
          "shared",
          "published");
  private static final Set<String> ACCESS =
      Set.of(
          "readable", "visible", "exposed", "accessible", "served", "shown", "mirrored", "synced");
  private static final Set<String> CAPPERS =
      Set.of(
          "tool",
          "returns",
          "return",
          "results",
          "result",
          "output",
          "truncates",
          "truncated",
          "capped",
          "caps",
          "queries",
          "query",
          "gateway",
          "client");
  private static final Set<String> BOUNDS =
      Set.of(
          "up",
          "most",
          "max",
          "maximum",
          "capped",
          "caps",
          "cap",
          "first",
          "limited",
          "limits",
          "truncates",
          "truncated");
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.anyOf(" \t()[]:\"`"))
          .trimResults(CharMatcher.anyOf(".,"))
          .omitEmptyStrings();

  private final List<List<String>> sentences = new ArrayList<>();

  Remarks(String notes) {
    String text = Words.fold(notes).replace(". ", "\n");
    for (String sentence : Splitter.on(CharMatcher.anyOf(";\n")).omitEmptyStrings().split(text)) {
      sentences.add(WORDS.splitToList(sentence));
    }
  }

  /** A cap such as "the tool returns up to 20 rows". */
  OptionalLong rowCap() {
    for (List<String> words : sentences) {
      for (int i = 1; i + 1 < words.size(); i++) {
        Long count = Longs.tryParse(words.get(i).replace(",", ""));
        List<String> before = words.subList(Math.max(0, i - 8), i);
        if (count != null
            && count > 0
            && Set.of("rows", "records", "results").contains(words.get(i + 1))
            && !Collections.disjoint(before, BOUNDS)
            && !Collections.disjoint(before, CAPPERS)
            && !before.contains("should")
            && !before.contains("not")) {
          return OptionalLong.of(count);
        }
      }
    }
    return OptionalLong.empty();
  }

  /** Whether people beyond the database's usual users can read {@code table}. */
  boolean isShared(Name table) {
    // A name in four parts is on a linked server.
    if (table.qualifiers().size() > 2) {
      return true;
    }
    List<String> parts = new ArrayList<>(table.qualifiers());
    parts.add(table.name());
    for (String part : parts) {
      String name = Words.fold(part);
      // PostgreSQL's default schema is public in name only.
      if (name.equals("public") || name.equals("dbo") || name.equals("main")) {
        if (sentences.stream()
            .anyMatch(
                words ->
                    words.contains(name)
                        && words.contains("schema")
                        && !Collections.disjoint(words, ACCESS))) {
          return true;
        }
        continue;
      }
      List<String> words = Words.split(part).stream().map(Words.Word::text).toList();
      if (!Collections.disjoint(words, SHARED_NAMES)
          || (name.startsWith("open_") && !part.equals(table.name()))
          || sentences.stream().anyMatch(sentence -> saysShared(sentence, name))) {
        return true;
      }
    }
    return false;
  }

  private static boolean saysShared(List<String> words, String name) {
    boolean named =
        words.stream()
            .anyMatch(
                word ->
                    word.equals(name) || word.endsWith("." + name) || word.startsWith(name + "."));
    return named
        && !words.contains("not")
        && !words.contains("never")
        && (!Collections.disjoint(words, AUDIENCES)
            || (!Collections.disjoint(words, ACCESS)
                && (words.contains("every") || words.contains("all"))));
  }
}
