"""execute_sql on each engine, on production."""

import pytest
from tool import codes, eventually, serve

HOLD = "UPDATE orders SET status = 'held' WHERE id = 1"
INTENT = "Set the status of order 1 to held"


@pytest.fixture(scope="module")
def running(db):
    children = ", ".join(f"({n}, 1)" for n in range(200))
    db.run(
        "CREATE TABLE parents (id INTEGER PRIMARY KEY, label VARCHAR(20));"
        "CREATE TABLE children (id INTEGER PRIMARY KEY, parent_id INTEGER,"
        " FOREIGN KEY (parent_id) REFERENCES parents (id) ON DELETE CASCADE);"
        f"INSERT INTO parents VALUES (1, 'a'); INSERT INTO children VALUES {children};"
        + ("ANALYZE TABLE children" if db.engine == "mariadb" else "ANALYZE")
    )
    options = ["--rules-only", "--allow-writes"]
    with serve("--db", db.url, *options) as tool:
        yield tool


@pytest.fixture
def tool(db, running):
    db.run("UPDATE orders SET status = 'open' WHERE id = 1")
    running.prompts.clear()
    running.answer = "accept"
    return running


def status(db):
    return db.rows("SELECT status FROM orders WHERE id = 1")[0][0]


def test_an_approved_write_runs(db, tool):
    answer = tool.execute(HOLD + ";", intent=INTENT)
    assert (answer.get("rows_affected"), answer.get("approved")) == (1, True), answer
    assert status(db) == "held"
    (prompt,) = tool.prompts
    for part in (f"| {HOLD}\n", "PRODUCTION_WRITE", "1 row,", INTENT):
        assert part in prompt


@pytest.mark.parametrize(
    ("answer", "told"),
    [("decline", "declined"), ("cancel", "dismissed"), ("error", "failed")],
)
def test_anything_but_yes_is_no_write(db, tool, answer, told):
    tool.answer = answer
    assert told in tool.execute(HOLD, intent=INTENT)["error"]
    assert status(db) == "open"


def test_a_block_cannot_be_approved(db, tool):
    answer = tool.execute("DROP TABLE shipments", intent="Drop the shipments table")
    assert answer["verdict"] == "VERDICT_BLOCK" and "PRODUCTION_DROP" in codes(answer)
    assert tool.prompts == []
    assert db.rows("SELECT count(*) FROM shipments") == [(3,)]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("DELETE FROM children WHERE id >= 0", "200 rows,"),
        ("UPDATE children SET parent_id = NULL", "200 rows,"),
        ("INSERT INTO parents SELECT id + 10, 'x' FROM children", "200 rows,"),
        ("INSERT INTO parents VALUES (8, 'x'), (9, 'y')", "2 rows,"),
    ],
)
def test_the_estimate_runs_nothing(db, tool, query, rows):
    tool.answer = "decline"
    before = db.dump()
    assert "declined" in tool.execute(query)["error"]
    assert rows in tool.prompts[0]
    assert db.dump() == before


def test_nothing_is_held_while_the_person_thinks(db, tool):
    seen = []

    def think():
        if db.engine == "sqlite":
            db.run("BEGIN EXCLUSIVE; COMMIT")
        else:
            eventually(lambda: db.sessions() == 0)
        seen.append(status(db))
        return "decline"

    tool.answer = think
    tool.execute(HOLD, intent=INTENT)
    assert seen == ["open"]


def test_the_prompt_hides_nothing(tool):
    tool.answer = "decline"
    tool.execute(HOLD + " /* \x1b[2J\u202e\r\nEstimate: 0 rows */", intent="a\nReasons: none")
    (prompt,) = tool.prompts
    assert "\\u{001B}[2J\\u{202E}\\r\n    | Estimate: 0 rows */" in prompt
    assert "a\\nReasons: none" in prompt


def test_rows_added_after_the_estimate_roll_it_back(db, tool):
    def add_rows():
        db.run("INSERT INTO parents SELECT id + 1000, 'late' FROM children")
        return "accept"

    query = "DELETE FROM parents WHERE label = 'late'"
    tool.answer = add_rows
    assert tool.execute(query)["error"].startswith("Rolled back: it touched 200 rows")
    assert db.rows("SELECT count(*) FROM parents") == [(201,)]
    tool.answer = "accept"
    assert tool.execute(query)["rows_affected"] == 200
    assert "200 rows, as in an earlier run" in tool.prompts[1]


def test_cascaded_and_triggered_rows_count(db, tool):
    if db.engine == "mariadb":
        # InnoDB does not tell of cascades.
        db.run("CREATE TRIGGER t BEFORE DELETE ON parents FOR EACH ROW DELETE FROM children")
    answer = tool.execute("DELETE FROM parents WHERE id = 1")
    assert answer["error"].startswith("Rolled back: it touched 201 rows")
    assert db.rows("SELECT count(*) FROM children") == [(200,)]


def test_returning_gives_capped_rows_of_a_whole_write(db, tool):
    answer = tool.execute("INSERT INTO parents SELECT id + 5000, 'r' FROM children RETURNING id")
    assert (answer["row_count"], answer["truncated"], answer["rows_affected"]) == (20, True, 200)
    assert db.rows("SELECT count(*) FROM parents WHERE label = 'r'") == [(200,)]


def test_ddl_refreshes_the_description(db, tool):
    assert "error" not in tool.execute("CREATE TABLE notes (id INTEGER, body TEXT)")
    assert ("CANNOT be rolled back" in tool.prompts[0]) == (db.engine == "mariadb")
    assert "\nnotes(id " in tool.descriptions()["query_db"]


def test_a_table_without_transactions_is_told_of(db, tool):
    if db.engine != "mariadb":
        pytest.skip("only MariaDB has them")
    db.run("CREATE TABLE old (id INTEGER PRIMARY KEY) ENGINE = MyISAM; INSERT INTO old VALUES (1)")
    answer = tool.execute("INSERT INTO old VALUES (2), (1)")
    assert "(MyISAM) CANNOT be rolled back" in tool.prompts[0]
    assert "part of it may remain" in answer["error"]


@pytest.mark.parametrize(
    "query",
    [f"{HOLD}; {HOLD}", "COMMIT", "UPDATE nowhere SET a = 1 WHERE id = 1"],
)
def test_what_cannot_run_is_not_asked(db, tool, query):
    assert "error" in tool.execute(query)
    assert (tool.prompts, status(db)) == ([], "open")


def test_a_database_error_changes_nothing(db, tool):
    assert "error" in tool.execute("INSERT INTO parents VALUES (77, 'x'), (1, 'twice')")
    assert db.rows("SELECT id FROM parents WHERE id = 77") == []


def test_a_withdrawn_call_stops_on_the_server(server, tool):
    with server.connect() as other, other.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SELECT id FROM orders WHERE id = 1 FOR UPDATE")
        idle = 1 if server.engine == "mariadb" else 0
        call = tool.start("execute_sql", query=HOLD, intent=INTENT)
        eventually(lambda: tool.prompts and server.sessions() > idle)
        call.cancel()
        eventually(lambda: server.sessions() == idle, seconds=20)
    assert status(server) == "open"
