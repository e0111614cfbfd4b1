package dev.sqlguard.load.requests;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.sql.SqlAnalyzer;
import dev.sqlguard.features.sql.parse.Parsed;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Step;
import java.util.List;
import java.util.stream.Stream;

/** The text of one SQL argument. */
public record Sql(String text, Dialect dialect) {
  /** The SQL of a request's action. */
  public static List<Sql> of(CheckRequest request) {
    return in(request.getAction(), request).toList();
  }

  /** The SQL of a request's earlier steps and its action: all that a check must parse. */
  public static List<Sql> withHistory(CheckRequest request) {
    return Stream.concat(
            request.getHistoryList().stream().map(Step::getAction), Stream.of(request.getAction()))
        .flatMap(action -> in(action, request))
        .toList();
  }

  /** Lexes and parses, and nothing more. Returns how many statements gave a tree. */
  public long parse() {
    try {
      return Parsed.all(text, dialect, "sql", Deadline.NONE).stream()
          .filter(statement -> statement.tree().isPresent())
          .count();
    } catch (InvalidRequestException pastALimit) {
      return 0;
    }
  }

  private static Stream<Sql> in(Action action, CheckRequest request) {
    Dialect dialect = Dialect.named(request.getContext().getDialect());
    return CallReader.DEFAULT.readEarlier(action, "action").sql().stream()
        .filter(argument -> SqlAnalyzer.isSql(argument.text(), dialect))
        .map(argument -> new Sql(argument.text(), dialect));
  }
}
