package dev.sqlguard.features.sql.parse;

import dev.sqlguard.features.request.Deadline;
import java.util.Optional;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.feature.Feature;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.UnsupportedStatement;

/**
 * JSqlParser with a bound on its work. Its look-ahead can take exponential time, and asks for a
 * feature flag as it goes, so counting those questions stops it without a second thread.
 */
final class BoundedParser extends CCJSqlParser {
  private final Deadline deadline;
  private long steps;

  private BoundedParser(String sql, int tokens, Deadline deadline) {
    super(new StringProvider(sql));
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
}
