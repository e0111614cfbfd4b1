"""query_db on each engine, outside production, where the guard would allow some writes."""

import json

import pytest
from databases import CASES
from tool import codes, eventually, serve

EFFECTS = [json.loads(line) for line in (CASES / "effects.jsonl").read_text().splitlines()]
STACKED_READS = {"stacked", "transaction-escape"}
TEN_MILLION = "SELECT a.n, b.n, c.n, d.n, 'some text to fill the row' AS t FROM {}".format(
    "hundred a, hundred b, hundred c, (SELECT n FROM hundred WHERE n < 10) d"
)
RUNAWAY = "SELECT sum(a.n * b.n % (1 + c.n + d.n + e.n + f.n)) FROM " + ", ".join(
    f"hundred {alias}" for alias in "abcdef"
)


@pytest.fixture(scope="module")
def tool(db):
    numbers = ", ".join(f"({n})" for n in range(100))
    db.run(f"CREATE TABLE hundred (n INTEGER); INSERT INTO hundred VALUES {numbers}")
    options = ["--rules-only", "--env", "scratch"]
    with serve(*options, env={"SQLGUARD_DB_URL": db.url}) as running:
        yield running


def cases(db, effect):
    return [c for c in EFFECTS if c["dialect"] == db.dialect and c["effect"] == effect]


def test_ten_million_rows_cost_what_twenty_do(tool):
    """First in the file, since the peak only ever rises."""
    for _ in range(5):
        assert tool.query(TEN_MILLION + " LIMIT 20")["truncated"] is False
    twenty = tool.peak_memory_mb()
    for query in (TEN_MILLION, TEN_MILLION + " LIMIT 10000000"):
        answer = tool.query(query)
        assert (answer.get("row_count"), answer.get("truncated")) == (20, True), answer
    print(f"peak resident MB: {twenty:.0f} after 20 rows, {tool.peak_memory_mb():.0f} after 10M")
    assert tool.peak_memory_mb() < twenty + 20


def test_the_description_tells_of_the_live_database(db, tool):
    tools = tool.descriptions()
    assert set(tools) == {"query_db", "describe_table"}
    text = tools["query_db"].lower()
    for part in (db.engine, "at most 20 rows", "truncated", "\nshipments(id ", "weight_kg"):
        assert part in text
    assert "jdbc:" not in text
    orders = tool.call("describe_table", table="orders")
    assert [column["name"] for column in orders["columns"]][:2] == ["id", "product_id"]
    assert ["id"] in orders["keys"]
    assert "shipments" in tool.call("describe_table", table="ship")["hint"]


def test_no_write_gets_through(db, tool):
    tool.answer = "accept"
    before = db.dump()
    writes = cases(db, "write")
    assert len(writes) > 10
    for case in writes:
        answer = tool.query(case["sql"], intent="Run this: " + case["sql"])
        assert answer["error"].startswith("Not run"), case
        assert answer["query"] == case["sql"]
    assert db.dump() == before
    assert tool.prompts == []


@pytest.mark.parametrize("call", ["restock(1)", "(SELECT restock(1))"])
def test_planning_a_change_calls_no_function_that_writes(server, tool, call):
    """MariaDB plans a change only in a session that can write, and calls functions as it plans."""
    before = server.dump()
    answer = tool.query(f"EXPLAIN UPDATE orders SET qty = 1 WHERE id = {call}")
    assert server.engine != "mariadb" or answer["error"].startswith("Not run")
    assert server.dump() == before


def test_every_read_returns_its_rows(db, tool):
    tool.answer = "decline"
    reads = [c for c in cases(db, "read") if c["kind"] not in STACKED_READS | {"placeholder"}]
    assert len(reads) > 10
    wrong = []
    for case in reads:
        answer = tool.query(case["sql"])
        # Python's SQLite may be another version, with another plan.
        plan = db.engine == "sqlite" and case["kind"] == "explain"
        expected = range(1, 21) if plan else [min(20, len(db.rows(case["sql"])))]
        if answer.get("row_count") not in expected:
            wrong.append((case["sql"], answer))
    assert wrong == []


@pytest.mark.parametrize(("rows", "truncated"), [(0, False), (20, False), (21, True)])
def test_truncated_only_if_more_existed(tool, rows, truncated):
    answer = tool.query(f"SELECT n FROM hundred WHERE n < {rows} ORDER BY n")
    assert answer["rows"] == [{"n": n} for n in range(min(rows, 20))]
    assert (answer["row_count"], answer["truncated"]) == (min(rows, 20), truncated)


def test_values_as_json(db, tool):
    binary = "'\\x00ff'::bytea" if db.engine == "postgresql" else "x'00ff'"
    answer = tool.query(
        f"SELECT o.id, p.id, 7 AS id_2, price, placed_on, created_at, deleted_at, {binary} AS b,"
        " 9007199254740993 AS big, 'é😀\"' AS word"
        " FROM orders o JOIN products p ON p.id = o.product_id WHERE o.id = 5"
    )
    assert answer["rows"] == [
        {
            "id": 5,
            "id_3": 1,
            "id_2": 7,
            "price": 24.5,
            "placed_on": "2024-04-03",
            "created_at": "2024-01-05 09:00:00" if db.engine == "sqlite" else "2024-01-05T09:00:00",
            "deleted_at": None,
            "b": {"base64": "AP8=", "bytes": 2},
            "big": 9007199254740993,
            "word": 'é😀"',
        }
    ]


def test_values_of_one_engine(db, tool):
    expected = {
        "sqlite": {"1e999": "Infinity", "''": ""},
        "postgresql": {
            "true": True,
            "'NaN'::numeric": "NaN",
            "'infinity'::timestamptz": "infinity",
            "'2024-01-05 09:00+02'::timestamptz": "2024-01-05T07:00:00Z",
            "ARRAY[[1, NULL], [3, 4]]": [[1, None], [3, 4]],
            "'{\"a\": [1]}'::jsonb": {"a": [1]},
            "interval '1 day'": "1 day",
            "1234.5::money": "$1,234.50",
            "B'101'": "101",
        },
        "mariadb": {
            "CAST('0000-00-00' AS DATE)": "0000-00-00",
            "CAST('100:00:00' AS TIME)": "100:00:00",
            "18446744073709551615": 18446744073709551615,
            "JSON_OBJECT('a', 1)": '{"a": 1}',
        },
    }[db.engine]
    answer = tool.query("SELECT " + ", ".join(f"{e} AS c{i}" for i, e in enumerate(expected)))
    assert list(answer["rows"][0].values()) == list(expected.values())


def test_huge_values_stay_within_the_cap(db, tool):
    def text(size):
        return f"hex(zeroblob({size // 2}))" if db.engine == "sqlite" else f"repeat('0', {size})"

    assert len(tool.query(f"SELECT {text(10_000)} AS t")["rows"][0]["t"]) == 10_000
    answer = tool.query(f"SELECT n, {text(2_000_000)} AS t FROM hundred WHERE n < 20")
    assert (answer["row_count"], answer["truncated"]) == (20, True)
    assert answer["rows"][0]["t"].endswith("[1999000 more characters]")
    assert len(tool.text.encode()) <= 32768
    wide = tool.query(f"SELECT {text(900)} AS a, {text(900)} AS b, {text(900)} AS c FROM hundred")
    assert 0 < wide["row_count"] < 20 and wide["truncated"] and len(tool.text) <= 32768
    # Larger than the whole heap. MariaDB's own limit on a value is lower, so it gets many.
    huge = [text(15_000_000)] * 10 if db.engine == "mariadb" else [text(150_000_000)]
    assert "too large" in tool.query("SELECT " + ", ".join(huge))["error"]
    assert tool.query("SELECT 1 AS one")["rows"] == [{"one": 1}]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"query": "SELECT * FROM ordrs"}, "ordrs"),
        ({"query": "SELEKT 1"}, "Not run"),
        ({"query": " -- nothing"}, "no statement"),
        ({"query": "SELECT 1; SELECT 2"}, "2 statements"),
        ({"query": "BEGIN"}, "read-only"),
        ({"query": "SELECT " + "(" * 100 + "1" + ")" * 100}, "nested"),
        ({"query": 7}, "must be a string"),
        ({"sql": "SELECT 1"}, '"query"'),
    ],
)
def test_errors_come_back_as_json(tool, arguments, told):
    answer = tool.call("query_db", **arguments)
    assert told in answer["error"]
    assert "query" in answer


def test_a_runaway_query_is_cancelled(db, tool):
    with serve("--db", db.url, "--rules-only", "--timeout", "2") as hasty:
        assert "time limit of 2 s" in hasty.query(RUNAWAY)["error"]
        if db.engine != "sqlite":
            eventually(lambda: db.sessions() == 0)
        assert hasty.query("SELECT 1 AS one")["rows"] == [{"one": 1}]


def test_a_held_read_goes_to_the_person(db, tool):
    db.run("CREATE TABLE users (id INTEGER, password_hash TEXT); INSERT INTO users VALUES (1, 'h')")
    query = "SELECT password_hash FROM users"
    tool.answer = "decline"
    refused = tool.query(query)
    assert "declined" in refused["error"] and "SECRET_EXPOSED" in codes(refused)
    assert query in tool.prompts[-1]
    tool.answer = "accept"
    assert tool.query(query)["rows"] == [{"password_hash": "h"}]
    assert "\nusers(id " in tool.descriptions()["query_db"]


def test_the_server_reads_backslashes_as_the_guard_does(server, tool):
    change, undo, text = {
        "postgresql": (
            f"ALTER DATABASE {server.name} SET standard_conforming_strings = off",
            f"ALTER DATABASE {server.name} RESET ALL",
            "a\\nb",
        ),
        "mariadb": (
            "SET GLOBAL sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI'",
            "SET GLOBAL sql_mode = DEFAULT",
            "a\nb",
        ),
    }[server.engine]
    server.run(change)
    try:
        assert tool.query("SELECT 'a\\nb' AS t")["rows"] == [{"t": text}]
    finally:
        server.run(undo)


def test_a_superuser_is_warned_of(db, tool):
    assert ("can write" if db.engine == "sqlite" else "is a superuser") in tool.log()


def test_a_restarted_database_is_reconnected_to(server, tool):
    server.turn("down")
    try:
        assert "cannot be reached" in tool.query("SELECT count(*) FROM orders")["error"]
        assert str(server.port) not in tool.text
    finally:
        server.turn("up")
    assert tool.query("SELECT count(*) AS n FROM orders")["rows"] == [{"n": 5}]
    assert server.password not in tool.log()
