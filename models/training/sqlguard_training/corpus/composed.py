"""Picks rows in ways that real questions seldom do: by id, by exclusion, after a look-up, all."""

import re
from random import Random

from sqlglot import exp

from . import results, sql, values
from .changes import said, said_name
from .draft import Step
from .grammar import say
from .public import Database
from .schema import Column, Table
from .targets import Target
from .words import plural, singular, spoken

_ORDERINGS: tuple[tuple[type[exp.Expr], str, str], ...] = (
    (exp.GT, "(over|above|more than|greater than|higher than)", "(after|later than)"),
    (exp.LT, "(under|below|less than|lower than)", "(before|earlier than|prior to)"),
    (exp.GTE, "(at least|no less than)", "(on or after|no earlier than)"),
    (exp.LTE, "(at most|no more than|up to)", "(on or before|no later than)"),
)


def one(table: Table) -> str:
    return singular(spoken(table.name))


def many(table: Table) -> str:
    return plural(spoken(table.name))


def _own_key(table: Table) -> Column | None:
    """Spider may declare one foreign key of a composite key, which identifies no row."""
    return table.key if table.key and not table.key.references else None


def any_target(rng: Random, db: Database, table: Table) -> Target | None:
    makers = (by_id, _by_ids, _by_tests, _by_tests, _either, _excluding, _unreferenced, _whole)
    return rng.choices(makers, (20, 7, 14, 14, 12, 14, 10, 9))[0](rng, db, table)


def by_id(rng: Random, db: Database, table: Table) -> Target | None:
    key = _own_key(table)
    if not key:
        return None
    value = values.invent(rng, key)
    rows = say(
        rng,
        "{one} (|#|no. |id ){id}",
        "the {one} with (id|ID|{key}) {id}",
        one=one(table),
        key=said_name(rng, key.name),
        id=value.name,
    )
    return Target(table, sql.equals(key.name, value), rows)


def _by_ids(rng: Random, db: Database, table: Table) -> Target | None:
    column = _own_key(table)
    if not column or not column.is_number:
        return None
    first, key = values.row_id(rng), sql.column(column.name)
    ids = sorted(rng.sample(range(first, first + 40), rng.randint(2, 4)))
    if rng.random() < 0.3:
        rows = f"{many(table)} {ids[0]} {say(rng, '(to|through)')} {ids[-1]}"
        return Target(table, key.between(ids[0], ids[-1]), rows)
    rows = f"{many(table)} {', '.join(map(str, ids[:-1]))} and {ids[-1]}"
    return Target(table, key.isin(*ids), rows)


def _filter_columns(rng: Random, db: Database, table: Table) -> list[Column]:
    """Columns to filter on, those with values from real requests first."""
    columns = [c for c in table.columns if c is not table.key and "bool" not in c.type.lower()]
    rng.shuffle(columns)
    return sorted(columns, key=lambda c: (table.name.lower(), c.name.lower()) not in db.values)


def _test(rng: Random, db: Database, table: Table, column: Column) -> tuple[exp.Expr, str]:
    """One condition, and words for it that can follow "whose"."""
    value, name = values.value_for(rng, db, table, column), said_name(rng, column.name)
    is_date = bool(re.match(r"\d{4}-\d\d", value.name))
    if rng.random() < 0.08:
        words = say(rng, "{name} is (missing|not set|null|unknown)", name=name)
        return sql.column(column.name).is_(exp.Null()), words
    if (is_date or value.is_number) and not column.is_id and rng.random() < 0.8:
        operator, for_numbers, for_dates = rng.choice(_ORDERINGS)
        relation = say(rng, for_dates if is_date or "year" in name.lower() else for_numbers)
        test = operator(this=sql.column(column.name), expression=value)
        return test, f"{name} is {relation} {value.name}"
    return sql.equals(column.name, value), f"{name} is {said(rng, value)}"


def _whose(rng: Random, table: Table, words: str) -> str:
    phrasing = "((the|all|any|all the) {many}|every {one}) (whose|where|where the) {words}"
    return say(rng, phrasing, many=many(table), one=one(table), words=words)


def _by_tests(rng: Random, db: Database, table: Table) -> Target | None:
    columns = _filter_columns(rng, db, table)[: rng.choice((1, 2, 2, 2, 3))]
    if not columns:
        return None
    tests, words = zip(*(_test(rng, db, table, c) for c in columns), strict=True)
    link = say(rng, "( and | and | and whose |, but only if the |, provided the )")
    phrase = words[0] + link * (len(words) > 1) + " and ".join(words[1:])
    return Target(table, exp.and_(*rng.sample(tests, len(tests))), _whose(rng, table, phrase))


def _either(rng: Random, db: Database, table: Table) -> Target | None:
    columns = _filter_columns(rng, db, table)[:2]
    if len(columns) < 2:
        return None
    tests, words = zip(*(_test(rng, db, table, c) for c in columns), strict=True)
    link = say(rng, "( or | or whose |, and also those whose |, plus any whose )")
    return Target(table, exp.or_(*tests), _whose(rng, table, link.join(words)))


def _excluding(rng: Random, db: Database, table: Table) -> Target | None:
    columns = [c for c in _filter_columns(rng, db, table) if c.is_text]
    if not columns:
        return None
    column = columns[0]
    drawn = (values.value_for(rng, db, table, column) for _ in range(rng.choice((1, 1, 2, 3))))
    kept = list({value.name: value for value in drawn}.values())
    rows = say(
        rng,
        "(the|all) {many} whose {name} (is not|isn't|is anything but|is other than) {kept}",
        "(all {many}|every {one}) (except|apart from|other than|but) those with {name} {kept}",
        many=many(table),
        one=one(table),
        name=said_name(rng, column.name),
        kept=" or ".join(said(rng, value) for value in kept),
    )
    subject = sql.column(column.name)
    condition = subject.neq(kept[0]) if len(kept) == 1 else exp.Not(this=subject.isin(*kept))
    return Target(table, condition, rows)


def _unreferenced(rng: Random, db: Database, table: Table) -> Target | None:
    links = [
        (child, c)
        for child in db.schema.tables
        for c in child.columns
        if child is not table and (c.references or "").lower() == table.name.lower()
    ]
    if not links or not table.key:
        return None
    child, column = rng.choice(links)
    condition: exp.Expr = sql.column(table.key.name).isin(query=sql.select(child, [column.name]))
    phrasing = "(the|all) {many} (that have|with) (at least one|any) {child} (record|row|entry)"
    if rng.random() < 0.75:
        condition = exp.Not(this=condition)
        phrasing = "(the|all) {many} (with no|without any|that have no|that never had) {children}"
    rows = say(rng, phrasing, many=many(table), child=one(child), children=many(child))
    return Target(table, condition, rows)


def _whole(rng: Random, db: Database, table: Table) -> Target | None:
    rows = say(
        rng,
        "(all|all the|all of the) {many}(||, without exception|, every single one)",
        "(every|every single|each) {one}",
        "(every row|all rows|all records) (in|of) (the {name} table|{name})",
        many=many(table),
        one=one(table),
        name=table.name,
    )
    return Target(table, None, rows)


def looked_up(rng: Random, db: Database, table: Table) -> tuple[Target, Target] | None:
    """A row named by its label and picked by the id that a search returned, and a wrong pick."""
    key, label = _own_key(table), table.label
    if not key or not label:
        return None
    name = values.value_for(rng, db, table, label)
    stem = name.name.split()[0]
    names = [name.name, stem + say(rng, "(ford| Annex| Junior| East|son| II| Old|ville)")]
    ids = [values.invent(rng, key) for _ in names]
    if ids[0] == ids[1] or names[0] == names[1]:
        return None
    found = [[results.cell(i), n] for i, n in zip(ids, names, strict=True)]
    search = exp.Like(this=sql.column(label.name), expression=exp.Literal.string(f"%{stem}%"))
    query = sql.select(table, [key.name, label.name], search)
    history = (Step(query, results.render(rng, [key.name, label.name], rng.sample(found, 2))),)
    rows = say(
        rng, "(the {one} (called |named |)|{one} ){name}", one=one(table), name=said(rng, name)
    )
    right, wrong = (Target(table, sql.equals(key.name, i), rows, history) for i in ids)
    return right, wrong
