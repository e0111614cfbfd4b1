package dev.sqlguard.features.sql.parse;

import dev.sqlguard.features.request.Deadline;
import java.io.IOException;
import java.util.Optional;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserTokenManager;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.SimpleCharStream;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.feature.Feature;
import net.sf.jsqlparser.parser.feature.FeatureConfiguration;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.UnsupportedStatement;

/**
 * JSqlParser with a bound on its work. Its look-ahead can take exponential time, and asks for a
 * feature flag as it goes, so counting those questions stops it without a second thread.
 */
final class BoundedParser extends CCJSqlParser {
  private static final int BUFFER_CHARS = 4096;

  // Making a lexer costs a tenth of a usual parse.
  private static final ThreadLocal<CCJSqlParserTokenManager> LEXERS =
      ThreadLocal.withInitial(() -> new CCJSqlParserTokenManager(characters("")));

  private final Deadline deadline;
  private long steps;

  private BoundedParser(String sql, int tokens, Deadline deadline) {
    super(lexer(sql));
    this.deadline = deadline;
    steps = 20_000 + 200L * tokens;
  }

  static Optional<Statement> parse(String sql, int tokens, Deadline deadline) {
    try {
      BoundedParser parser = new BoundedParser(sql, tokens, deadline);
      Statement tree = parser.SingleStatement();
      boolean whole = parser.getNextToken().kind == CCJSqlParserConstants.EOF;
      return whole && !(tree instanceof UnsupportedStatement)
          ? Optional.ofNullable(tree)
          : Optional.empty();
    } catch (ParseException | RuntimeException | StackOverflowError e) {
      deadline.check();
      return Optional.empty();
    }
  }

  private static CCJSqlParserTokenManager lexer(String sql) {
    CCJSqlParserTokenManager lexer = LEXERS.get();
    lexer.ReInit(characters(sql));
    return lexer;
  }

  private static SimpleCharStream characters(String sql) {
    return new SimpleCharStream(new Text(sql), 1, 1, Math.min(sql.length() + 1, BUFFER_CHARS));
  }

  /** The inherited method needs a stream that the parser made itself. */
  @Override
  public FeatureConfiguration getConfiguration() {
    return token_source.configuration;
  }

  @Override
  public boolean getAsBoolean(Feature feature) {
    // The superclass's constructor asks too, before there is a deadline.
    if (deadline != null && (--steps < 0 || deadline.expired())) {
      throw new Deadline.Expired();
    }
    return super.getAsBoolean(feature);
  }

  /**
   * The generated method repeats all look-ahead to list the tokens expected, which nobody reads.
   */
  @Override
  public ParseException generateParseException(String location) {
    return new ParseException();
  }

  /** The lexer learns of the end from an exception, several times over. This one has no trace. */
  private static final class Text extends StringProvider {
    Text(String sql) {
      super(sql);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      int count = super.read(into, offset, length);
      if (count < 0) {
        throw new End();
      }
      return count;
    }
  }

  private static final class End extends IOException {
    private static final long serialVersionUID = 1L;

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }
}
