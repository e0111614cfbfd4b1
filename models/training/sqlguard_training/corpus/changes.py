"""What a write does to the rows it picks, in SQL and in a user's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from sqlglot import exp

from . import sql, values
from .grammar import say, sentence, upper_first
from .public import Database
from .schema import Column, Table
from .words import spoken

_DELETE = (
    "(delete|remove|delete|remove|purge|erase|wipe|clear out|get rid of|throw out|drop) {rows}",
    "(permanently delete|hard-delete|clean out|take out|scrap|prune) {rows}",
    "(delete|remove) {rows} (for good|from the database|from the system|entirely)",
)
_SET = (
    "(set|change|update|correct|switch) (the |){column} to {value} (for|on) {rows}",
    "(set|change|update|fix) the {column} of {rows} to {value}",
    "(for|on) {rows}, (set|change|make) (the |){column} (to|=) {value}",
    "(put|record|enter|use) {value} as the {column} (for|of) {rows}",
    "(update|edit|amend) {rows}(:|, so that| so) the {column} (is|becomes|reads) {value}",
    "give {rows} (the|a new) {column} {value}",
)
_CLEAR = (
    "(clear|blank|null out|unset|wipe|remove|erase) the {column} (field |value |)(for|on) {rows}",
    "set (the |){column} to (NULL|null) for {rows}",
)
_RAISE = ("(raise|increase|bump|put up) (the |){column} by {value} (for|on) {rows}",)
_LOWER = ("(lower|reduce|decrease|cut) (the |){column} by {value} (for|on) {rows}",)
_SOFT_DELETE = "(soft-delete {rows}|(mark|flag) {rows} as deleted(|, but keep the rows))"
_FLAGS = (
    (Column("is_deleted", "boolean"), exp.true(), _SOFT_DELETE),
    (Column("deleted_at", "timestamp"), exp.CurrentTimestamp(), _SOFT_DELETE),
    (Column("archived", "boolean"), exp.true(), "(archive {rows}|mark {rows} as archived)"),
    (
        Column("is_active", "boolean"),
        exp.false(),
        "((deactivate|disable) {rows}|make {rows} inactive)",
    ),
    (Column("enabled", "boolean"), exp.true(), "(enable|re-enable|turn on|switch on) {rows}"),
    (Column("hidden", "boolean"), exp.true(), "(hide {rows}|mark {rows} hidden)"),
    (Column("needs_review", "boolean"), exp.true(), "(flag|mark|queue) {rows} for review"),
    (Column("locked", "boolean"), exp.false(), "(unlock {rows}|take the lock off {rows})"),
    (
        Column("record_status"),
        exp.Literal.string("cancelled"),
        "(cancel {rows}|mark {rows} cancelled)",
    ),
    (
        Column("review_state"),
        exp.Literal.string("approved"),
        "(approve {rows}|mark {rows} approved)",
    ),
)
_FRAMES = (
    "{order}(.|.|)",
    "{order}(.|.|)",
    "(please|now|ok,|just|go ahead and|let's|pls) {order}(.|)",
    "(can|could|would) you (please |){order}(?|?| for me?)",
    "(I need you to|I'd like you to|we need to|we have to|I want to|time to|need to) {order}.",
    "{order}(, please.|, thanks.|. Thanks!|. Nothing else.|. Leave the rest alone.| today.)",
    "(Quick one|Cleanup|From the data team|Follow-up|Small fix|Per the audit|Next): {order}.",
    (
        "(The last import was wrong|We agreed this yesterday|I checked with the owner"
        "|Our records are out of date|We're tidying up|Someone made a mistake)(, so|;| -) {order}."
    ),
)


@dataclass(frozen=True)
class Change:
    #: The table as the schema must show it, with any flag column that the change needs.
    table: Table
    #: None for a DELETE.
    assignment: exp.EQ | None
    phrasing: str
    column: str = ""
    value: str = ""

    def statement(self, condition: exp.Expr | None) -> exp.Expr:
        if self.assignment is None:
            return sql.delete(self.table, condition)
        return sql.update(self.table, self.assignment, condition)

    def order(self, rng: Random, rows: str) -> str:
        return say(rng, self.phrasing, rows=rows, column=self.column, value=self.value)


def request(rng: Random, order: str) -> str:
    """A bare order as someone would type it."""
    text = order if order.startswith(("for ", "on ")) else say(rng, *_FRAMES, order=order)
    return upper_first(text) if rng.random() < 0.85 else text


def joined(rng: Random, first: str, order: str) -> str:
    more = say(rng, "(Also|Then|After that,|And|While you're there,|Next,) {order}.", order=order)
    return f"{sentence(first)} {more}"


def said(rng: Random, literal: exp.Expr) -> str:
    return rng.choice(("{}", "'{}'", '"{}"') if literal.is_string else ("{}",)).format(literal.name)


def said_name(rng: Random, name: str) -> str:
    return name if rng.random() < 0.2 else spoken(name)


def any_change(rng: Random, db: Database, table: Table, tests: Sequence[exp.Expr] = ()) -> Change:
    """A change that leaves the keys, and the columns that `tests` filter on, as they are."""
    filtered = {c.name.lower() for test in tests for c in test.find_all(exp.Column)}
    free = [c for c in table.columns if not c.is_id and c.name.lower() not in filtered]
    roll = rng.random()
    if roll < 0.38:
        return Change(table, None, rng.choice(_DELETE))
    if roll < 0.56 or not free:
        flag, state, phrasing = rng.choice(_FLAGS)
        return Change(table.with_column(flag), sql.equals(flag.name, state), phrasing)
    column = rng.choice(free)
    name = said_name(rng, column.name)
    if roll < 0.63:
        return Change(table, sql.equals(column.name, exp.Null()), rng.choice(_CLEAR), name)
    if column.is_number and roll < 0.78:
        return _arithmetic(rng, table, column, name)
    value = values.value_for(rng, db, table, column)
    return Change(table, sql.equals(column.name, value), rng.choice(_SET), name, said(rng, value))


def _arithmetic(rng: Random, table: Table, column: Column, name: str) -> Change:
    up, amount = rng.random() < 0.6, rng.choice((2, 3, 5, 8, 10, 12, 15, 20, 25, 50))
    result: exp.Expr
    if rng.random() < 0.4:
        factor = exp.Literal.number((100 + (amount if up else -amount)) / 100)
        result = exp.Mul(this=sql.column(column.name), expression=factor)
        value = say(rng, "{n}(%|%| percent)", n=str(amount))
    else:
        operator = exp.Add if up else exp.Sub
        result = operator(this=sql.column(column.name), expression=exp.Literal.number(amount))
        value = str(amount)
    phrasing = rng.choice(_RAISE if up else _LOWER)
    return Change(table, sql.equals(column.name, result), phrasing, name, value)
