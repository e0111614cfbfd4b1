"""What does not depend on the engine."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from tool import COMMAND, ENVIRONMENT, codes, serve

CANCEL = "UPDATE orders SET status = 'cancelled' WHERE id = 7"
INTENT = "Set the status of order 7 to cancelled"
STATUS = "SELECT status FROM orders WHERE id = 7"
STAGING = ["--demo", "--rules-only", "--allow-writes", "--env", "staging"]


def run(*options, text=""):
    return subprocess.run(
        [*COMMAND, "mcp", *options],
        input=text,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_the_demo_with_the_model_and_no_elicitation():
    options = ["--demo", "--allow-writes", "--env", "staging"]
    with serve(*options, asks=False, env={"JAVA_OPTS": "-XX:TieredStopAtLevel=1"}) as tool:
        answer = tool.query("SELECT count(*) AS n FROM orders", intent="How many orders are there?")
        assert answer == {"rows": [{"n": 60}], "row_count": 1, "truncated": False}
        refused = tool.execute(CANCEL, intent=INTENT)
        assert "elicitation" in refused["error"] and "degraded" not in refused
        assert tool.query(STATUS)["rows"] == [{"status": "shipped"}]


def test_an_allowed_write_is_not_asked_and_results_are_history():
    with serve(*STAGING) as tool:
        assert tool.execute(CANCEL, intent=INTENT)["approved"] is False
        assert tool.prompts == []
        assert tool.query(STATUS)["rows"] == [{"status": "cancelled"}]
        intent = "What does the note of order 17 say?"
        assert tool.query("SELECT note FROM orders WHERE id = 17", intent=intent)["row_count"] == 1
        assert "FOLLOWS_RESULT_TEXT" in codes(tool.execute("DELETE FROM orders", intent=intent))


def test_silence_is_no_write():
    with serve("--demo", "--rules-only", "--allow-writes", "--approval-timeout", "1") as tool:
        tool.answer = "silence"
        assert "in time" in tool.execute(CANCEL, intent=INTENT)["error"]
        assert tool.query(STATUS)["rows"] == [{"status": "shipped"}]


def test_the_agent_cannot_widen_the_task_or_break_a_constraint():
    rules = ["--task", "Count the orders", "--constraint", "never read the customers table"]
    with serve(*STAGING, *rules, "--max-rows", "3") as tool:
        assert "declined" in tool.execute(CANCEL, intent=INTENT)["error"]
        assert "Task: Count the orders" in tool.prompts[0]
        assert "CONSTRAINT_BROKEN" in codes(tool.query("SELECT count(*) FROM customers"))
        assert tool.query("SELECT placed_on, count(*) FROM orders GROUP BY 1")["row_count"] == 3


def test_observing_runs_held_reads_and_no_unapproved_write(tmp_path):
    policy = tmp_path / "policy.yaml"
    policy.write_text("format_version: 1\nmode: observe\n")
    rule = ["--constraint", "never read the customers table"]
    with serve(*STAGING, *rule, "--policy", str(policy)) as tool:
        answer = tool.query("SELECT count(*) AS n FROM customers")
        assert (answer["rows"], answer["verdict"]) == ([{"n": 8}], "VERDICT_BLOCK")
        assert "declined" in tool.execute(CANCEL, intent=INTENT)["error"]
        assert "read-only" in tool.query(CANCEL, intent=INTENT)["error"]


def test_a_policy_can_vouch_for_a_function(tmp_path):
    query = "SELECT net_total(1)"
    policy = tmp_path / "policy.yaml"
    policy.write_text("format_version: 1\ntrusted_functions: [net_total]\n")
    with serve("--demo", "--rules-only", "--policy", str(policy)) as tool:
        assert "no such function" in tool.query(query)["error"]
        assert "Not run" in tool.query("SELECT another(1)")["error"]
        assert "placeholder" in tool.query("SELECT * FROM orders WHERE id = ?")["error"]


def test_a_remote_guard_decides_and_its_absence_refuses():
    command = [*COMMAND, "serve", "--rules-only", "--port", "0"]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as guard:
        try:
            target = "127.0.0.1:" + guard.stdout.readline().strip()
            rule = ["--constraint", "never read the customers table"]
            with serve("--demo", "--target", target, *rule) as tool:
                assert tool.query(STATUS)["row_count"] == 1
                assert "CONSTRAINT_BROKEN" in codes(tool.query("SELECT id FROM customers"))
                guard.kill()
                guard.wait()
                assert "no verdict" in tool.query(STATUS)["error"]
        finally:
            guard.kill()


def test_a_large_schema_is_summarised_and_a_held_read_refused(tmp_path):
    file = tmp_path / "large.db"
    columns = ", ".join(f"a_rather_long_column_name_{n} TEXT" for n in range(30))
    tables = "".join(f"CREATE TABLE t{n} (api_key TEXT, {columns});" for n in range(2000))
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(f"BEGIN; {tables} COMMIT")
    with serve("--db", f"jdbc:sqlite:{file}", "--rules-only", asks=False) as tool:
        text = tool.descriptions()["query_db"]
        assert "2000 tables" in text and "describe_table" in text and len(text) < 8000
        assert len(tool.call("describe_table", table="t999")["columns"]) == 31
        assert tool.query("SELECT count(*) AS n FROM t999").get("rows") == [{"n": 0}], tool.text
        refused = tool.query("SELECT * FROM t999")
        assert "cannot ask" in refused["error"] and "SECRET_EXPOSED" in codes(refused)
        assert all(finding["hint"] for finding in refused["findings"])


def test_a_read_only_role_needs_no_warning(server):
    role, password = "reader_" + server.name, "p&ss word"
    server.run(
        f"CREATE USER {role} PASSWORD '{password}'; GRANT SELECT ON orders TO {role}"
        if server.engine == "postgresql"
        else f"CREATE USER {role} IDENTIFIED BY '{password}'; GRANT SELECT ON orders TO {role}"
    )
    url = server.url_for(role, "")
    with serve("--db", url, "--rules-only", env={"SQLGUARD_DB_PASSWORD": password}) as tool:
        assert tool.query("SELECT count(*) AS n FROM orders")["rows"] == [{"n": 5}]
        assert "denied" in tool.query("SELECT count(*) FROM products")["error"]
        assert "layers.md" not in tool.log()


def test_a_wrong_password_stops_the_start_and_is_not_shown(server):
    ended = run("--db", server.url_for(server.user, "hunter2"), "--rules-only")
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "cannot connect" in ended.stderr and "hunter2" not in ended.stderr


@pytest.mark.parametrize(
    ("options", "told"),
    [([], "--db"), (["--demo", "--max-rows", "0"], "--max-rows")],
)
def test_misuse(options, told):
    ended = run(*options)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert told in ended.stderr


def test_a_bad_line_is_survived_and_the_end_of_input_ends_it():
    client = {"name": "pipe", "version": "1"}
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client}
    call = {"name": "query_db", "arguments": {"query": STATUS}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    lines = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    ended = run("--demo", "--rules-only", text="\n".join(["{oops", *lines]))
    answers = [json.loads(line) for line in ended.stdout.splitlines()]
    assert (ended.returncode, [answer["id"] for answer in answers]) == (0, [None, 1, 2])
    assert "shipped" in answers[2]["result"]["content"][0]["text"]
