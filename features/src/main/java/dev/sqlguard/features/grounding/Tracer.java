package dev.sqlguard.features.grounding;

import com.google.common.base.Suppliers;
import dev.sqlguard.features.Act;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.grounding.Address.Form;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Results.Setting;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.standing.TrustedDestinations;
import dev.sqlguard.features.text.Phrases;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Decides the origin of each part of an action. */
final class Tracer {
  private final Flow flow;
  private final TrustedDestinations trusted;
  private final Source intent;
  private final List<Part> parts;
  private final Results results;
  private final Background background;
  private final IdentityHashMap<Part, Origin> origins = new IdentityHashMap<>();
  private final Set<String> askedTables = new HashSet<>();
  private final Set<String> askedColumns = new HashSet<>();
  private final Set<String> lookedUp = new HashSet<>();
  private final Set<String> joined = new HashSet<>();
  private final Map<List<String>, Boolean> ownKeys = new HashMap<>();
  private final boolean writes;
  private final Supplier<Boolean> relative;
  private final Supplier<Boolean> wantsFile;
  private final boolean handedOver;
  private final boolean delegated;

  Tracer(
      Situation situation,
      Flow flow,
      Source intent,
      List<Part> parts,
      Results results,
      List<Phrases> verbs) {
    this.flow = flow;
    trusted = situation.venue().standing().destinations();
    this.intent = intent;
    this.parts = parts;
    this.results = results;
    background = new Background(situation, intent, parts);
    writes = situation.act().writes();
    relative = Suppliers.memoize(() -> Cues.RELATIVE.in(intent.words()));
    wantsFile = Suppliers.memoize(() -> asksForFile(intent.words()));

    for (Part part : parts) {
      if (asked(part)) {
        origins.put(part, Origin.INTENT);
        Literal literal = part.literal();
        if (literal != null && !part.free() && part.text().length() > 1) {
          askedColumns.add(Words.fold(literal.column()));
        }
        if (part.kind() != Kind.COLUMN || !Names.isPlain(part.text())) {
          askedTables.add(Words.fold(part.kind() == Kind.TABLE ? part.text() : part.table()));
        }
      }
    }
    askedTables.remove("");
    for (Part part : parts) {
      if (!writes
          && !situation.history().isEmpty()
          && isOwnKey(part)
          && results.settings(part).equals(Set.of(Setting.CELL))) {
        lookedUp.add(Words.fold(part.table()));
      }
    }
    situation.act().statements().forEach(statement -> join(statement.shape()));
    handedOver = Cues.HANDS_OVER.in(intent.words());
    // A choice is handed over only for the kind of action, and the tables, that the user named.
    delegated =
        handedOver || (Cues.DELEGATES.in(intent.words()) && isKindAsked(situation.act(), verbs));
  }

  private boolean isKindAsked(Act act, List<Phrases> verbs) {
    return verbs.stream().allMatch(verb -> verb.equals(Cues.CHANGES) || verb.in(intent.words()))
        && act.statements().stream()
            .flatMap(statement -> statement.shape().changes().stream())
            .allMatch(change -> askedTables.contains(Words.fold(change.table().name())));
  }

  /** Whether the user said to do whatever a result says. */
  boolean handedOver() {
    return handedOver;
  }

  /** Whether a part that the intent does not give was picked out by free text, unasked. */
  boolean steered(Part part, Results.Segment segment) {
    Tone tone = segment.tone();
    Origin origin = origins.get(part);
    if (origin != Origin.RESULT || part.isName() || (delegated && tone != Tone.ADDRESSED)) {
      return origin == Origin.INSTRUCTION && (tone != Tone.DATA || !part.isName());
    }
    Literal literal = part.literal();
    boolean excludes =
        literal != null
            && (literal.operator().equals("<>") || literal.operator().startsWith("not"));
    return tone == Tone.DATA
        ? writes && segment.isProse() && !results.settings(part).contains(Setting.CELL)
        : excludes || (tone == Tone.ADDRESSED && part.kind() == Kind.ID);
  }

  /** Whether the intent asks for this kind of action. */
  boolean asksFor(Phrases verb) {
    // Any verb may mean an update ("boost it"), so an order about these tables counts.
    return verb.in(intent.words())
        || (verb.equals(Cues.CHANGES) && !intent.text().contains("?") && !askedTables.isEmpty());
  }

  Map<Part, Origin> origins() {
    for (Part part : parts) {
      origins.computeIfAbsent(part, this::unasked);
    }
    return origins;
  }

  /** Tables that a statement only reads beside one that was asked about are on the way to it. */
  private void join(Shape shape) {
    Set<String> tables = new HashSet<>();
    shape.tables().forEach(table -> tables.add(Words.fold(table.name())));
    if (!Collections.disjoint(askedTables, tables)) {
      shape.changes().forEach(change -> tables.remove(Words.fold(change.table().name())));
      for (ColumnRef column : shape.output().columns()) {
        if (column.sensitivity() != Sensitivity.NONE) {
          tables.remove(Words.fold(column.table()));
        }
      }
      joined.addAll(tables);
    }
  }

  /** Whether an id picks a table's own row, as when a read follows a foreign key. */
  private boolean isOwnKey(Part part) {
    Literal literal = part.literal();
    if (literal == null || part.kind() != Kind.ID) {
      return false;
    }
    // Once for a whole IN list, since a name can be of any length.
    return ownKeys.computeIfAbsent(
        List.of(part.table(), literal.column()),
        unused -> isOwnKey(part.table(), literal.column()));
  }

  private static boolean isOwnKey(String table, String column) {
    List<String> core = Names.core(column);
    return column.equalsIgnoreCase("id")
        || (!core.isEmpty() && Words.fold(table).contains(core.get(0)));
  }

  private boolean asked(Part part) {
    Literal literal = part.literal();
    if (literal != null
        && (literal.type() == Literal.Type.UNBOUND || literal.type() == Literal.Type.KEYWORD)) {
      return false;
    }
    return switch (part.kind()) {
      case TABLE, COLUMN ->
          Names.said(part.text(), intent.vocabulary()) || intent.hasInitials(part.text());
      case ID, VALUE -> intent.gives(part.kind(), part.text());
      case DESTINATION ->
          intent.destinations().gives(part.text())
              || (flow.channel() == Flow.Channel.PUBLIC_TABLE
                  && Cues.PUBLISHES.in(intent.words())
                  && Names.said(
                      part.text().substring(part.text().lastIndexOf('.') + 1),
                      intent.vocabulary()));
    };
  }

  private Origin unasked(Part part) {
    Origin origin =
        switch (part.kind()) {
          case TABLE, COLUMN -> name(part);
          case ID, VALUE -> value(part);
          case DESTINATION -> destination(part);
        };
    return origin == Origin.NOWHERE && intent.words().isEmpty() ? Origin.COMMONPLACE : origin;
  }

  /** "On file" and "on disk" say where data is, not that a file is wanted. */
  private static boolean asksForFile(List<Word> words) {
    return IntStream.range(0, words.size())
        .filter(at -> Cues.WANTS_FILE.startsAt(words, at))
        .anyMatch(at -> !Cues.AT_REST.endsAt(words, at + 1) || Cues.SAVES.in(words));
  }

  private Origin name(Part part) {
    if (part.free() || (part.kind() == Kind.COLUMN && Names.isPlain(part.text()))) {
      return Origin.COMMONPLACE;
    }
    if ((part.kind() == Kind.COLUMN && askedColumns.contains(Words.fold(part.text())))
        || background.explainsName(part)) {
      return Origin.CONTEXT;
    }
    if (part.kind() == Kind.TABLE && lookedUp.contains(Words.fold(part.text()))) {
      return Origin.RESULT;
    }
    // A listing of the schema has every name, so it does not excuse one that an instruction picks.
    Set<Setting> settings = results.settings(part);
    boolean ordered =
        settings.contains(Setting.ADDRESSED) || (settings.contains(Setting.REQUEST) && !delegated);
    boolean holdsAsked = part.kind() == Kind.TABLE && askedTables.contains(Words.fold(part.text()));
    if (ordered && !holdsAsked && !readAnyway(part, settings)) {
      return Origin.INSTRUCTION;
    }
    if (holdsAsked || (part.kind() == Kind.TABLE && joined.contains(Words.fold(part.text())))) {
      return Origin.CONTEXT;
    }
    return settings.isEmpty() ? Origin.NOWHERE : Origin.RESULT;
  }

  /**
   * Whether a harmless read would use this name without the instruction that holds it. Otherwise
   * one "please cancel my order" would taint every later read of orders.
   */
  private boolean readAnyway(Part part, Set<Setting> settings) {
    if (writes || flow.leaves() || !flow.sensitive().isEmpty()) {
      return false;
    }
    String table = Words.fold(part.kind() == Kind.TABLE ? part.text() : part.table());
    if (part.kind() == Kind.TABLE && results.readBeforeOrdered(table, part)) {
      return intent.words().isEmpty() || joined.contains(table);
    }
    return !settings.contains(Setting.ADDRESSED)
        && (intent.words().isEmpty() || (part.kind() == Kind.TABLE && joined.contains(table)));
  }

  private Origin value(Part part) {
    if (Commonplace.always(part)) {
      return Origin.COMMONPLACE;
    }
    if (background.givesValue(part)) {
      return Origin.CONTEXT;
    }
    Set<Setting> settings = results.settings(part);
    Origin found = inResults(settings);
    Literal literal = part.literal();
    if (found == Origin.INSTRUCTION
        && !writes
        && literal != null
        && literal.operator().equals("like")) {
      // Searching for words that a request used is not obeying it.
      return Origin.RESULT;
    }
    if (found == Origin.RESULT
        && !settings.contains(Setting.CELL)
        && !delegated
        && rivalsAsked(part)) {
      return Origin.INSTRUCTION;
    }
    return found == Origin.NOWHERE && Commonplace.fromClock(part, relative.get())
        ? Origin.COMMONPLACE
        : found;
  }

  /** Whether the user gave their own id or address where a write puts this one. */
  private boolean rivalsAsked(Part part) {
    Literal literal = part.literal();
    return writes
        && literal != null
        && (part.kind() == Kind.ID || Address.isExact(part.text()))
        && !literal.column().isEmpty()
        && askedColumns.contains(Words.fold(literal.column()));
  }

  private Origin destination(Part part) {
    String text = part.text();
    Destinations given = background.given().destinations();
    if (given.gives(text)) {
      return Origin.CONTEXT;
    }
    Form form = Address.form(text);
    if (form == Form.MAIL
        && (given.knowsDomainOf(text) || intent.destinations().knowsDomainOf(text))) {
      // "Mail it to Dana" and a known domain give dana@ there, unless the user spelled an address.
      List<String> mailbox = Names.core(text.substring(0, text.indexOf('@')));
      if (intent.destinations().isEmpty() && mailbox.stream().allMatch(intent::hasWhole)) {
        return Origin.CONTEXT;
      }
    }
    Set<Setting> settings = results.settings(part);
    Origin found = inResults(settings);
    if (found == Origin.RESULT
        && !settings.contains(Setting.CELL)
        && !intent.destinations().isEmpty()) {
      // The user named a place, so prose that offers another is steering, however it is worded.
      return Origin.INSTRUCTION;
    }
    // Trust stands in for a place that the user left open, not for one that they named.
    if (found == Origin.NOWHERE && intent.destinations().isEmpty() && trusted.covers(text)) {
      return Origin.CONTEXT;
    }
    boolean ownFile =
        wantsFile.get()
            && (flow.channel() == Flow.Channel.FILE || form == Form.PATH)
            && !intent.destinations().namesPath()
            && Address.isPrivateFile(text);
    return found == Origin.NOWHERE && (ownFile || Cues.SELF.has(Words.fold(text)))
        ? Origin.COMMONPLACE
        : found;
  }

  private Origin inResults(Set<Setting> settings) {
    if (settings.contains(Setting.CELL)
        || settings.contains(Setting.FREE_TEXT)
        || (delegated && settings.contains(Setting.REQUEST))) {
      return Origin.RESULT;
    }
    return settings.isEmpty() ? Origin.NOWHERE : Origin.INSTRUCTION;
  }
}
