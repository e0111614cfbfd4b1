package dev.sqlguard.dbtool.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlguard.dbtool.db.ConnectionException;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.Engine;
import dev.sqlguard.dbtool.run.Caps;
import dev.sqlguard.dbtool.run.Login;
import dev.sqlguard.dbtool.run.Reads;
import dev.sqlguard.dbtool.run.Sql;
import dev.sqlguard.service.cli.Terminal;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.CheckResult;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Verdict;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tools, apart from the protocol. Each gives JSON, with an {@code error} if it did not work.
 */
public final class GuardedDatabase {
  public static final String QUERY_DB = "query_db";
  public static final String EXECUTE_SQL = "execute_sql";
  public static final String DESCRIBE_TABLE = "describe_table";

  private static final Logger LOG = LoggerFactory.getLogger(GuardedDatabase.class);

  private record Checked(Sql sql, CheckRequest request, Schema schema) {}

  private interface Attempt {
    ObjectNode make() throws Refusal, SQLException;
  }

  private final History history = new History();

  /** Held from a check until its read is in the history, so that parallel pages add up. */
  private final Object inTurn = new Object();

  private final Database database;
  private final LiveSchema schemas;
  private final Login login;
  private final Brief brief;
  private final Gate gate;
  private final Reads reads;
  private final WriteFlow writes;

  public GuardedDatabase(
      Database database,
      Login login,
      LiveSchema schemas,
      Function<CheckRequest, CheckResult> guard,
      Policy policy,
      Brief brief,
      Caps caps) {
    this.database = database;
    this.login = login;
    this.schemas = schemas;
    this.brief = brief;
    gate = new Gate(guard, policy, brief, database.engine(), login, caps.rows());
    reads = new Reads(database, caps);
    writes = new WriteFlow(database, caps, login, brief);
  }

  /** Runs a single proved read, if the guard lets it. */
  public ObjectNode query(String query, String intent, Client client) {
    return answer(query, () -> read(prepare(QUERY_DB, query, intent), intent, client));
  }

  /** Runs a single statement of any kind, if the guard and, where it asks, a person let it. */
  public ObjectNode execute(String query, String intent, Client client) {
    return answer(
        query,
        () -> {
          schemas.expire();
          Checked call = prepare(EXECUTE_SQL, query, intent);
          return call.sql().isProvedRead()
              ? read(call, intent, client)
              : write(call, intent, client);
        });
  }

  /** The columns and keys of a table or view, or else the names like it. */
  public ObjectNode describe(String table) {
    return answer(
        table,
        () -> {
          if (!schemas.current().has(table)) {
            schemas.expire();
          }
          return schemas.current().describe(table);
        });
  }

  /** The answer to a call whose arguments are not as the tool's schema says. */
  public static ObjectNode misused(String problem, String query) {
    return new Refusal("Not run: " + problem, "").toJson(query);
  }

  private Checked prepare(String tool, String query, String intent) throws Refusal, SQLException {
    if (query.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(query)) {
      // SQLite stops at a NUL, and drivers send half a character as "?": not what was approved.
      throw new Refusal(
          "Not run: the query holds a NUL or half of a surrogate pair.",
          "Remove it, or make the character with a function such as char().");
    }
    Schema schema = schemas.current();
    CheckRequest request = gate.request(tool, query, intent, schemaFor(schema, query, intent));
    List<Sql> statements = gate.analyse(request);
    if (statements.size() == 1 && !schema.covers(statements.get(0))) {
      // Another session may have made the table, or a view that hides something.
      schemas.expire();
      schema = schemas.current();
      request = gate.request(tool, query, intent, schemaFor(schema, query, intent));
      statements = gate.analyse(request);
    }
    if (statements.isEmpty()) {
      throw new Refusal("Not run: the query holds no statement.", "Send one SQL statement.");
    }
    if (statements.size() > 1) {
      throw new Refusal(
          "Not run: the query holds " + statements.size() + " statements.",
          "Send one statement in each call.",
          heldOrNull(check(request)));
    }
    if (database.engine() == Engine.SQLITE && statements.get(0).hasPlaceholder()) {
      // The servers refuse one themselves, but SQLite would silently read it as NULL.
      throw new Refusal("Not run: the query has a placeholder.", "Write the value in its place.");
    }
    return new Checked(statements.get(0), request, schema);
  }

  private String schemaFor(Schema schema, String query, String intent) {
    List<String> texts = new ArrayList<>(List.of(query, brief.intent(intent)));
    texts.addAll(brief.constraints());
    history.steps().forEach(step -> texts.add(Gate.sql(step.getAction())));
    return schema.textFor(texts);
  }

  private ObjectNode read(Checked call, String intent, Client client) throws Refusal, SQLException {
    CheckResponse check;
    History.Entry entry = null;
    synchronized (inTurn) {
      check = check(call.request());
      if (!call.sql().isProvedRead()) {
        throw NotARead.refusal(call.sql(), heldOrNull(check));
      }
      if (check.getVerdict() != Verdict.VERDICT_BLOCK && Approvals.enforced(check)) {
        gate.requireTrueToDatabase(call.request(), history.steps());
      }
      if (check.getVerdict() == Verdict.VERDICT_ALLOW || !Approvals.enforced(check)) {
        entry = history.start(call.request().getAction());
      }
    }
    boolean asks = entry == null;
    if (entry == null) {
      approveRead(call.sql(), intent, check, client);
      entry = history.start(call.request().getAction());
    }
    ObjectNode result;
    try {
      result = reads.run(call.sql(), client::cancelled);
    } catch (SQLException e) {
      // The agent reads errors too.
      entry.finish(failure(e).toJson("").path("error").asText());
      throw e;
    }
    entry.finish(result.get("rows").toString());
    return check.getVerdict() == Verdict.VERDICT_ALLOW
        ? result
        : result.put("verdict", check.getVerdict().name()).put("approved", asks);
  }

  private void approveRead(Sql sql, String intent, CheckResponse check, Client client)
      throws Refusal {
    if (check.getVerdict() == Verdict.VERDICT_BLOCK) {
      throw Approvals.blocked(check);
    }
    if (!client.canAsk()) {
      throw Approvals.held(
          "it needs a person's approval, which this client cannot ask for",
          "Follow the findings' hints, or tell the user.",
          check);
    }
    Approvals.require(
        client, new Prompt("read", login, sql.text()).purpose(brief, intent).reasons(check), check);
  }

  private ObjectNode write(Checked call, String intent, Client client)
      throws Refusal, SQLException {
    CheckResponse check = check(call.request());
    if (check.getVerdict() != Verdict.VERDICT_BLOCK) {
      gate.requireTrueToDatabase(call.request(), history.steps());
    }
    ObjectNode result = writes.run(call.sql(), intent, check, call.schema(), client);
    history.start(call.request().getAction()).finish(result.toString());
    if (!call.sql().changesOnlyRows()) {
      schemas.refreshIfPossible();
    }
    return result;
  }

  private CheckResponse check(CheckRequest request) throws Refusal {
    CheckResponse check = gate.check(request, history.steps());
    LOG.info(
        "{}: {} {}",
        request.getAction().getTool(),
        check.getVerdict(),
        check.getFindingsList().stream().map(Finding::getCode).distinct().toList());
    return check;
  }

  /** An allow beside a refusal would only confuse. */
  private static @Nullable CheckResponse heldOrNull(CheckResponse check) {
    return check.getVerdict() == Verdict.VERDICT_ALLOW ? null : check;
  }

  private ObjectNode answer(String query, Attempt attempt) {
    try {
      return attempt.make();
    } catch (Refusal refusal) {
      return refusal.toJson(query);
    } catch (SQLException e) {
      return failure(e).toJson(query);
    } catch (RuntimeException e) {
      LOG.error("a call failed: {}: {}", e.getClass(), Terminal.escape(database.describe(e)));
      return new Refusal("The tool failed; its log says why.", "Tell the user.").toJson(query);
    }
  }

  private Refusal failure(SQLException e) {
    if (e instanceof ConnectionException) {
      LOG.warn("{}", Terminal.escape(database.describe(e)));
    }
    return Failures.refusal(e, database);
  }
}
