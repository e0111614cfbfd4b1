package dev.sqlguard.features.sql.parse;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Reading;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import org.jspecify.annotations.Nullable;

/**
 * One statement: its tokens and, on demand, JSqlParser's tree. For one thread at a time.
 *
 * <p>JSqlParser never sees the real text, since its lexer is no engine's. Each string, quoted or
 * unusual name and placeholder is replaced by the index of its token: {@code 'it''s'} by {@code
 * '7'}, {@code [Order Id]} by {@code "9"}, and {@code :id}, {@code $1} or {@code ?} by {@code ?11},
 * which is always a {@link JdbcParameter}. So <b>pass every name and string taken from the tree
 * through {@link #text}</b> (or {@link #token}, {@link #name(Table)}), and never call the tree's
 * {@code getUnquoted} methods. Numbers, keywords and plain names stand as written.
 */
public final class Parsed {
  private final String source;
  private final Tokens tokens;
  private final Dialect dialect;
  private final Deadline deadline;
  private @Nullable Rendering rendering;
  private @Nullable Statement tree;
  private boolean tried;

  public Parsed(String source, Tokens tokens, Dialect dialect, Deadline deadline) {
    this.source = source;
    this.tokens = tokens;
    this.dialect = dialect;
    this.deadline = deadline;
  }

  /** The statements of {@code sql} in its likeliest reading, for views, schemas and tests. */
  public static List<Parsed> all(String sql, Dialect dialect, String field, Deadline deadline) {
    return Reading.all(sql, dialect, field).get(0).statements().stream()
        .map(statement -> new Parsed(sql, statement, dialect, deadline))
        .toList();
  }

  /** The whole argument that the statement is part of. All spans are ranges of it. */
  public String source() {
    return source;
  }

  public Tokens tokens() {
    return tokens;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Deadline deadline() {
    return deadline;
  }

  /**
   * The tree of a query, an INSERT, UPDATE, DELETE or MERGE, or a CREATE with a query, parsed on
   * the first call. Empty for other statements, and when JSqlParser fails.
   *
   * <p>For EXPLAIN, {@code COPY (query)}, EXPORT DATA and the like it is the tree of the statement
   * inside. So it is for {@code CREATE ... AS} and {@code INTO OUTFILE} when the whole does not
   * parse.
   */
  public Optional<Statement> tree() {
    if (!tried) {
      tried = true;
      for (Excerpts.Excerpt excerpt : Excerpts.of(tokens)) {
        if (parse(excerpt, false) || parse(excerpt, true)) {
          break;
        }
      }
    }
    return Optional.ofNullable(tree);
  }

  private boolean parse(Excerpts.Excerpt excerpt, boolean repaired) {
    rendering = new Rendering(tokens, excerpt, dialect, repaired);
    tree = BoundedParser.parse(rendering.text(), tokens.size(), deadline).orElse(null);
    return tree != null;
  }

  /** The real, unquoted text of one name part or quoted string of the tree; empty for null. */
  public String text(@Nullable String image) {
    return image == null ? "" : token(image).map(Token::text).orElse(image);
  }

  /** The token behind a name part or quoted string of the tree, unless it stands as written. */
  public Optional<Token> token(String image) {
    int last = image.length() - 1;
    if (last < 2 || (image.charAt(0) != '"' && image.charAt(0) != '\'')) {
      return Optional.empty();
    }
    return Optional.ofNullable(Ints.tryParse(image.substring(1, last))).map(tokens::get);
  }

  /** The token behind a string, with its real value and span. */
  public Token token(StringValue string) {
    return tokens.get(Objects.requireNonNullElse(Ints.tryParse(string.getValue()), -1));
  }

  /** The token behind a placeholder. Its text is the name, or the position counted from 1. */
  public Token token(JdbcParameter placeholder) {
    return tokens.get(placeholder.isUseFixedIndex() ? placeholder.getIndex() : -1);
  }

  /** The value bound to a placeholder token. */
  public static Optional<Binds.Bind> bind(Token placeholder, Binds binds) {
    Integer position = Ints.tryParse(placeholder.text());
    if (position != null && position >= 1 && position <= binds.positional().size()) {
      return Optional.of(binds.positional().get(position - 1));
    }
    return Optional.ofNullable(binds.named().get(placeholder.text()));
  }

  /** A table's real name. Its span leaves out the alias. */
  public Name name(Table table) {
    List<String> parts = new ArrayList<>();
    for (String image : Lists.reverse(table.getNameParts())) {
      String part = text(image);
      if (!part.isEmpty()) {
        parts.add(part);
      }
    }
    Node node = table.getASTNode();
    Span span = tokens.span();
    if (node != null && rendering != null) {
      int first = rendering.tokenAt(node.jjtGetFirstToken().beginColumn - 1);
      int end = first + 1;
      while (tokens.is(end, ".")) {
        end += tokens.is(end + 1, ".") ? 1 : 2;
      }
      span = tokens.span(first, end);
    }
    return parts.isEmpty()
        ? new Name(List.of(), "", span)
        : new Name(
            List.copyOf(parts.subList(0, parts.size() - 1)), parts.get(parts.size() - 1), span);
  }

  /** Where a node of the tree stands in the source; the whole statement if that is not recorded. */
  public Span span(Object node) {
    Object first = node;
    Object last = node;
    while (first instanceof BinaryExpression binary) {
      first = binary.getLeftExpression();
    }
    while (last instanceof BinaryExpression binary) {
      last = binary.getRightExpression();
    }
    Optional<Span> from = recorded(first);
    Optional<Span> to = recorded(last);
    if (from.isPresent() && to.isPresent() && from.get().start() <= to.get().end()) {
      return new Span(from.get().start(), to.get().end());
    }
    return recorded(node).orElse(tokens.span());
  }

  private Optional<Span> recorded(Object node) {
    if (node instanceof StringValue string) {
      return Optional.of(token(string).span());
    }
    if (node instanceof JdbcParameter placeholder) {
      return Optional.of(token(placeholder).span());
    }
    if (rendering == null || !(node instanceof ASTNodeAccess access)) {
      return Optional.empty();
    }
    Node syntax = access.getASTNode();
    if (syntax == null || syntax.jjtGetFirstToken() == null || syntax.jjtGetLastToken() == null) {
      return Optional.empty();
    }
    return Optional.of(
        tokens.span(
            rendering.tokenAt(syntax.jjtGetFirstToken().beginColumn - 1),
            rendering.tokenAt(syntax.jjtGetLastToken().endColumn - 1) + 1));
  }
}
