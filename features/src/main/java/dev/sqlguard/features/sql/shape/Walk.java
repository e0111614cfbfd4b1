package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.parse.Parsed;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import org.jspecify.annotations.Nullable;

/** The state of one walk over a statement's tree: its inputs, and the facts found so far. */
final class Walk {
  /** The tree has a form that the walk does not model, so the tokens must do. */
  static final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unsupported() {
      super(null, null, false, false);
    }
  }

  private static final int DEEPEST_CODE = 16;

  final Parsed parsed;

  /** The engine as the caller named it; the statement may have been lexed as a likely one. */
  final Dialect dialect;

  final Outline outline;
  final Catalog catalog;
  final Binds binds;
  final Keys keys;
  final Literals literals;
  final List<Name> tables = new ArrayList<>();
  final List<RowChange> changes = new ArrayList<>();
  final Map<Origin, Span> columns = new LinkedHashMap<>();

  /** The rows that writes copy from one table into another. */
  final List<Copy> copied = new ArrayList<>();

  /** The tokens that the tree accounts for as tables. */
  final BitSet claimed = new BitSet();

  /** The views being expanded, outermost first. */
  final List<String> views;

  /** Every column resolved so far, with the depth of its scope; a subquery reads its own part. */
  final List<Use> uses = new ArrayList<>();

  int volatileCalls;
  private final long[] budget;

  /** Rows copied into a table, under the names of its columns. */
  record Copy(String table, Relation rows) {}

  /** A column and the depth at which it was found. */
  record Use(Expr.Ref ref, int depth) {}

  Walk(Parsed parsed, Dialect dialect, List<Effect> effects, Catalog catalog, Binds binds) {
    this(
        parsed,
        dialect,
        effects,
        catalog,
        binds,
        List.of(),
        new long[] {200_000 + 50L * parsed.tokens().size()});
  }

  private Walk(
      Parsed parsed,
      Dialect dialect,
      List<Effect> effects,
      Catalog catalog,
      Binds binds,
      List<String> views,
      long[] budget) {
    this.parsed = parsed;
    this.dialect = dialect;
    outline = Outliner.of(parsed.tokens(), effects, catalog);
    this.catalog = catalog;
    this.binds = binds;
    this.views = views;
    this.budget = budget;
    keys = new Keys(catalog);
    literals = new Literals(outline, keys, binds);
  }

  /** Whether a view or function is neither being expanded nor too deep. */
  boolean mayEnter(String code) {
    return !views.contains(code) && views.size() < DEEPEST_CODE;
  }

  /** A walk of a view's or function's query, on the same budget. */
  Walk into(String view, Parsed query) {
    spend(20L * query.tokens().size());
    List<String> path = Stream.concat(views.stream(), Stream.of(view)).toList();
    return new Walk(query, dialect, List.of(), catalog, Binds.NONE, path, budget);
  }

  /** Keeps the walk linear: stars over stars, or thousands of joins, could multiply its work. */
  void spend(long steps) {
    parsed.deadline().check();
    budget[0] -= steps;
    if (budget[0] < 0) {
      throw new Unsupported();
    }
  }

  void use(Field field, Span span) {
    spend(1 + field.carried().size());
    for (Origin origin : field.carried()) {
      columns.putIfAbsent(origin, span);
    }
  }

  /** The index of a node's last token. */
  int lastToken(Object node) {
    return outline.indexAt(parsed.span(node).end() - 1);
  }

  /** The name that an alias gives, or {@code otherwise}. */
  String alias(@Nullable Alias alias, String otherwise) {
    return alias == null ? otherwise : parsed.text(alias.getName());
  }

  /** The columns of scopes down to {@code depth} that were used since {@code mark}. */
  List<Expr.Ref> usedSince(int mark, int depth) {
    spend((uses.size() - mark) / 8);
    List<Expr.Ref> refs = new ArrayList<>();
    for (int i = mark; i < uses.size(); i++) {
      if (uses.get(i).depth() <= depth) {
        refs.add(uses.get(i).ref());
      }
    }
    return refs;
  }

  /** The rating of what a JSON path such as {@code '$.email'} names, if the token is one. */
  Rating jsonPath(int at) {
    Token token = outline.tokens.get(at);
    return token.kind() == Token.Kind.STRING && token.text().startsWith("$")
        ? catalog.rating("", token.text())
        : Rating.NONE;
  }
}
