package dev.sqlguard.service.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that spell out one request. A picocli mixin. */
final class CaseOptions {
  @Option(names = "--sql", paramLabel = "SQL", description = "Check this instead of a file.")
  private @Nullable String sql;

  @Option(names = "--intent", paramLabel = "TEXT", description = "What the user asked for.")
  private String intent = "";

  @Option(
      names = "--env",
      paramLabel = "NAME",
      description = "The database's environment. Unknown counts as production.")
  private String environment = "";

  @Option(names = "--constraint", paramLabel = "RULE", description = "A rule; may be repeated.")
  private List<String> constraints = new ArrayList<>();

  @Option(names = "--dialect", paramLabel = "NAME", description = "Such as postgresql or mysql.")
  private String dialect = "";

  @Option(names = "--schema", paramLabel = "TEXT", description = "DDL, or `orders(id, total)`.")
  private String schema = "";

  /** The request that the options give; empty without {@code --sql}. */
  Optional<Entry> entry() {
    if (sql == null) {
      if (!constraints.isEmpty() || !(intent + environment + dialect + schema).isEmpty()) {
        throw new UsageException(
            "--intent, --env, --constraint, --dialect and --schema go only with --sql");
      }
      return Optional.empty();
    }
    CheckRequest request =
        CheckRequest.newBuilder()
            .setAction(
                Action.newBuilder()
                    .setTool("sql.execute")
                    .setArgs(Struct.newBuilder().putFields("sql", Values.of(sql))))
            .setIntent(intent)
            .addAllConstraints(constraints)
            .setContext(
                Context.newBuilder()
                    .setEnvironment(environment)
                    .setDialect(dialect)
                    .setSchema(schema))
            .build();
    return Optional.of(new Entry.Request(0, request, JsonNodeFactory.instance.objectNode()));
  }
}
