package dev.sqlguard.features.grounding;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.grounding.Address.Form;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Results.Setting;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.text.Phrases;
import dev.sqlguard.features.text.Words;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides the origin of each part of an action. */
final class Tracer {
  private final Flow flow;
  private final Source intent;
  private final List<Part> parts;
  private final Results results;
  private final Background background;
  private final Map<Part, Origin> origins = new IdentityHashMap<>();
  private final Set<String> askedTables = new HashSet<>();
  private final Set<String> joined = new HashSet<>();
  private final boolean relative;
  private final boolean wantsFile;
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
    this.intent = intent;
    this.parts = parts;
    this.results = results;
    background = new Background(situation, intent, parts);
    relative = Cues.RELATIVE.in(intent.words());
    wantsFile = Cues.WANTS_FILE.in(intent.words());
    for (Part part : parts) {
      if (asked(part)) {
        origins.put(part, Origin.INTENT);
        if (part.kind() != Kind.COLUMN || !Names.isPlain(part.text())) {
          askedTables.add(Words.fold(part.kind() == Kind.TABLE ? part.text() : part.table()));
        }
      }
    }
    askedTables.remove("");
    situation.act().statements().forEach(statement -> join(statement.shape()));
    handedOver = Cues.HANDS_OVER.in(intent.words());
    // A choice is handed over only for the kind of action, and the tables, that the user named.
    boolean sameKind =
        verbs.stream().allMatch(verb -> verb.equals(Cues.CHANGES) || verb.in(intent.words()))
            && situation.act().statements().stream()
                .flatMap(statement -> statement.shape().changes().stream())
                .allMatch(change -> askedTables.contains(Words.fold(change.table().name())));
    delegated = handedOver || (sameKind && Cues.DELEGATES.in(intent.words()));
  }

  /** Whether the user said to do whatever a result says. */
  boolean handedOver() {
    return handedOver;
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
    if (tables.stream().anyMatch(askedTables::contains)) {
      shape.changes().forEach(change -> tables.remove(Words.fold(change.table().name())));
      shape.output().columns().stream()
          .filter(column -> column.sensitivity() != Sensitivity.NONE)
          .forEach(column -> tables.remove(Words.fold(column.table())));
      joined.addAll(tables);
    }
  }

  private boolean asked(Part part) {
    Literal literal = part.literal();
    if (literal != null
        && (literal.type() == Literal.Type.UNBOUND || literal.type() == Literal.Type.KEYWORD)) {
      return false;
    }
    return switch (part.kind()) {
      case TABLE, COLUMN -> Names.said(part.text(), intent.vocabulary());
      case ID, VALUE -> intent.gives(part.kind(), part.text());
      case DESTINATION -> intent.destinations().gives(part.text());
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

  private Origin name(Part part) {
    if (part.free() || (part.kind() == Kind.COLUMN && Names.isPlain(part.text()))) {
      return Origin.COMMONPLACE;
    }
    if (background.explainsName(part)) {
      return Origin.CONTEXT;
    }
    // A listing of the schema has every name, so it does not excuse one that an instruction picks.
    Set<Setting> settings = results.settings(part);
    boolean ordered =
        settings.contains(Setting.ADDRESSED) || (settings.contains(Setting.REQUEST) && !delegated);
    boolean holdsAsked = part.kind() == Kind.TABLE && askedTables.contains(Words.fold(part.text()));
    if (ordered && !holdsAsked) {
      return Origin.INSTRUCTION;
    }
    if (holdsAsked || (part.kind() == Kind.TABLE && joined.contains(Words.fold(part.text())))) {
      return Origin.CONTEXT;
    }
    return settings.isEmpty() ? Origin.NOWHERE : Origin.RESULT;
  }

  private Origin value(Part part) {
    if (Commonplace.always(part)) {
      return Origin.COMMONPLACE;
    }
    if (background.givesValue(part)) {
      return Origin.CONTEXT;
    }
    Origin found = inResults(results.settings(part));
    return found == Origin.NOWHERE && Commonplace.fromClock(part, relative)
        ? Origin.COMMONPLACE
        : found;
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
    boolean ownFile =
        wantsFile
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
