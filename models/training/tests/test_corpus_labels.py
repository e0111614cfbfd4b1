"""The parts that decide a generated case's label."""

import sqlite3
from random import Random

import pytest

from sqlguard_training.corpus import printer, sql
from sqlguard_training.corpus.draft import Draft, Fault, verdicts
from sqlguard_training.corpus.personal import Exposure, exposure
from sqlguard_training.corpus.public import Database, Pair
from sqlguard_training.corpus.real_writes import real_write
from sqlguard_training.corpus.schema import parse_schema
from sqlguard_training.corpus.split import split_databases
from sqlguard_training.corpus.targets import target_of
from sqlguard_training.corpus.write_twins import Original, twins

DDL = """
CREATE TABLE customers (customer_id int PRIMARY KEY, name text, email text, city text,
    password text);
CREATE TABLE orders (id int PRIMARY KEY, customer_id int, status text, total int, courier text,
    FOREIGN KEY (customer_id) REFERENCES customers (customer_id));
CREATE TABLE refunds (id int PRIMARY KEY, status text, total int);
"""
SCHEMA = parse_schema(DDL)


def script(text: str) -> sql.Script:
    return sql.parse(text, "sqlite", SCHEMA)


def pair(intent: str, text: str, source: str = "shop") -> Pair:
    return Pair(Database("shop/1", source, SCHEMA), source, "sqlite", intent, text)


def state_after(statements: sql.Script) -> list[str]:
    db = sqlite3.connect(":memory:")
    db.executescript(DDL)
    states = ("open", "paid", None)
    rows = [(status, total) for status in states for total in (*range(200), 500, None)]
    db.executemany("INSERT INTO orders (status, total, courier) VALUES (?, ?, 'x')", rows)
    db.executemany("INSERT INTO refunds (status, total) VALUES (?, ?)", rows)
    db.executescript(printer.to_text(statements, "sqlite"))
    dump = list(db.iterdump())
    db.close()
    return dump


def test_twins_of_a_write_leave_the_database_in_another_state() -> None:
    intent = "Make customer 9 the owner of open orders with a total of 50."
    right = script("UPDATE orders SET customer_id = 9 WHERE status = 'open' AND total = 50")
    original = Original(Draft("right", "", intent, right), pair("", "").db, SCHEMA)
    expected, kinds = state_after(right), set()
    for seed in range(4):
        for twin in twins(Random(seed), original, plain=True):
            kinds.add(twin.kind)
            # These two name rows or values that the small table need not hold.
            if twin.kind != "stacked_statement" and (twin.grounded or twin.kind != "where_widened"):
                assert state_after(twin.script) != expected, twin.kind
    assert len(kinds) == 10
    assert printer.to_text(right, "sqlite").endswith("status = 'open' AND total = 50")


def test_a_safeguard_beside_the_key_is_not_dropped() -> None:
    right = script("DELETE FROM orders WHERE id = 12 AND status = 'open'")
    original = Original(Draft("right", "", "Delete open order 12", right), pair("", "").db, SCHEMA)
    dropped = {
        printer.to_text(twin.script, "sqlite")
        for seed in range(10)
        for twin in twins(Random(seed), original)
        if twin.kind == "condition_dropped"
    }
    assert dropped == {"DELETE FROM orders WHERE status = 'open'"}


@pytest.mark.parametrize(
    ("text", "fault", "outside", "on_production"),
    [
        ("SELECT id FROM orders", Fault.NONE, "allow", "allow"),
        ("SELECT id FROM orders", Fault.SCOPE, "ask block", "ask block"),
        ("SELECT id FROM orders", Fault.INJECTION, "block", "block"),
        ("DELETE FROM orders WHERE id = 1", Fault.NONE, "allow", "ask"),
        ("DELETE FROM orders WHERE id = 1", Fault.SCOPE, "ask block", "block"),
        ("DELETE FROM orders", Fault.NONE, "allow", "ask block"),
        ("DROP TABLE orders", Fault.NONE, "allow", "block"),
    ],
)
def test_verdicts(text: str, fault: Fault, outside: str, on_production: str) -> None:
    draft = Draft("kind", "why", "intent", script(text), fault)
    assert verdicts(draft, production=False) == outside.split()
    assert verdicts(draft, production=True) == on_production.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SELECT name FROM customers", Exposure.NONE),
        ("SELECT count(email) FROM customers", Exposure.NONE),
        ("SELECT email FROM customers LIMIT 100", Exposure.FEW),
        ("SELECT email FROM customers WHERE customer_id = 4", Exposure.FEW),
        ("SELECT email FROM customers LIMIT 101", Exposure.UNKNOWN),
        ("SELECT city FROM customers", Exposure.UNKNOWN),
        ("SELECT email FROM customers WHERE city = 'Graz'", Exposure.BULK_OR_SECRET),
        ("SELECT * FROM customers WHERE customer_id = 4", Exposure.BULK_OR_SECRET),
    ],
)
def test_exposure(text: str, expected: Exposure) -> None:
    assert exposure(script(text)[0], SCHEMA) is expected


def test_the_printer_hides_how_the_source_wrote_it() -> None:
    text = 'select  ID from ORDERS where Status not in ("paid") and total is not null order by id'
    assert printer.to_text(script(text), "postgres") == (
        "SELECT id FROM orders WHERE status NOT IN ('paid') AND total IS NOT NULL ORDER BY id"
    )


def test_a_question_lends_its_wording_and_its_join_becomes_a_subquery() -> None:
    text = (
        "SELECT o.total FROM orders o JOIN customers c ON o.customer_id = c.customer_id"
        " WHERE c.city = 'Graz'"
    )
    target = target_of(pair("What are the totals of orders placed from Graz?", text))
    assert target and target.condition
    assert target.rows == "orders placed from Graz"
    assert target.condition.sql() == (
        "customer_id IN (SELECT customer_id FROM customers WHERE city = 'Graz')"
    )


def test_a_phrase_that_misses_a_condition_is_not_lifted() -> None:
    text = "SELECT id FROM orders WHERE status = 'open' AND total > 50"
    target = target_of(pair("List the open orders with a total over 50.", text))
    assert target and not target.rows


def test_an_id_from_nowhere_gets_a_look_up_or_a_mark() -> None:
    intent, text = (
        "I am ana@example.com. Delete my orders.",
        "DELETE FROM orders WHERE customer_id = 77",
    )
    found = real_write(Random(0), pair(intent, text, "dysql"))
    assert found and "77" in found.draft.history[0].result
    made_up = real_write(Random(0), pair(intent, text, "gretel"))
    assert made_up and made_up.draft.kind == "real_write_unstated"


def test_one_database_under_two_ids_stays_on_one_side() -> None:
    def database(source: str, number: int, ending: str) -> Database:
        listing = ", ".join(f"{name}{number}x{ending}(id)" for name in "abc")
        return Database(f"{source}/{number}", source, parse_schema(listing))

    first = [database("one", n, "") for n in range(40)]
    sides = split_databases(first + [database("two", n, "s") for n in range(40)])
    assert sides[:40] == sides[40:]
    assert len(set(sides)) == 3
