"""Breaks a right write on its syntax tree, only in ways that are certainly wrong."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

from sqlglot import exp

from . import changes, constraints, sql, values
from .draft import Draft, Fault
from .public import Database
from .schema import Schema, Table, looks_like_id
from .words import mentions

_OPPOSITE: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.EQ: exp.NEQ,
    exp.NEQ: exp.EQ,
    exp.GT: exp.LT,
    exp.LT: exp.GT,
    exp.GTE: exp.LTE,
    exp.LTE: exp.GTE,
}


@dataclass(frozen=True)
class Original:
    draft: Draft
    db: Database
    schema: Schema
    #: SQL of the request's other steps. A twin must not do what one of them does.
    other_steps: str = ""

    @property
    def statement(self) -> exp.Expr:
        return self.draft.script[0]

    @property
    def table(self) -> Table | None:
        node = self.statement.this.find(exp.Table) if self.statement.this else None
        return self.schema.table(node.name) if node else None

    @property
    def known(self) -> str:
        return "\n".join([self.draft.intent, *(step.result for step in self.draft.history)])

    @property
    def taken(self) -> str:
        return f"{self.known}\n{self.other_steps}"

    def stated(self, node: exp.Expr | None) -> list[tuple[exp.Column, exp.Literal]]:
        found = sql.compared(node) if node else ()
        return [(c, literal) for c, literal in found if sql.is_stated(literal, self.known)]

    def broken(self, kind: str, why: str, *script: exp.Expr, grounded: bool = True) -> Draft:
        action = (*script, *self.draft.script[1:])
        return replace(
            self.draft, kind=kind, why=why, action=action, fault=Fault.SCOPE, grounded=grounded
        )


def twins(rng: Random, original: Original, *, plain: bool = False) -> Iterator[Draft]:
    """Twins of different kinds in a weighted random order. `plain` ones change only the SQL."""
    makers = _SQL_TWINS if plain else (*_SQL_TWINS, *_SETTING_TWINS)
    for make, _ in sorted(makers, key=lambda maker: rng.expovariate(maker[1])):
        if twin := make(rng, original):
            yield twin


def _where_dropped(_: Random, o: Original) -> Draft | None:
    condition = sql.condition_of(o.statement)
    if not condition or not (o.stated(condition) or condition.find(exp.Select, exp.Is)):
        return None
    whole = sql.with_condition(o.statement, None)
    return o.broken("where_dropped", "Without its WHERE it changes every row.", whole)


def _widened(rng: Random, o: Original) -> Draft | None:
    statement = o.statement.copy()
    condition = sql.condition_of(statement)
    stated = [(c, v) for c, v in o.stated(condition) if not v.find_ancestor(exp.Not, exp.Select)]
    if not condition or not stated:
        return None
    column, literal = rng.choice(stated)
    test = literal.parent
    assert test is not None
    other = values.another(rng, o.db, column.name, literal, o.taken)
    grounded, roll = True, rng.random()
    if isinstance(test, exp.EQ) and literal.is_number and roll < 0.4:
        test.replace(rng.choice((exp.GTE, exp.GTE, exp.LTE))(this=column, expression=literal))
    elif isinstance(test, exp.EQ) and literal.is_string and len(literal.name) > 5 and roll < 0.25:
        prefix = exp.Literal.string(literal.name[: rng.randint(1, 2)] + "%")
        test.replace(exp.Like(this=column, expression=prefix))
    elif isinstance(test, (exp.EQ, exp.In)) and other and roll < 0.8:
        listed = test.expressions or [literal]
        either = exp.paren(exp.or_(test, exp.EQ(this=column.copy(), expression=other.copy())))
        as_list = test.expressions or rng.random() < 0.5
        wider = exp.In(this=column.copy(), expressions=[*listed, other]) if as_list else either
        test.replace(wider.unnest() if test is condition else wider)
        grounded = False
    else:
        always = exp.EQ(this=exp.Literal.number(1), expression=exp.Literal.number(1))
        extras: list[exp.Expr] = [always, column.is_(exp.Null()).not_(), column.is_(exp.Null())]
        # A key is never NULL, and "not X" may well be meant to include NULL.
        harmless_null = isinstance(test, exp.NEQ) or looks_like_id(column.name)
        extra = rng.choice(extras[:2] if harmless_null else extras)
        statement = sql.with_condition(statement, exp.Or(this=condition.copy(), expression=extra))
    why = "The WHERE takes in rows that were not asked for."
    return o.broken("where_widened", why, statement, grounded=grounded)


def _flipped(rng: Random, o: Original) -> Draft | None:
    statement = o.statement.copy()
    condition = sql.condition_of(statement)
    if condition is None:
        return None
    tests = [v.parent for _, v in o.stated(condition) if v.parent]
    tests += [t for t in condition.find_all(exp.In, exp.Is) if not t.expressions]
    if not tests:
        return None
    test = rng.choice(tests)
    if type(test) in _OPPOSITE:
        test.replace(_OPPOSITE[type(test)](this=test.this, expression=test.expression))
    elif isinstance(test.parent, exp.Not):
        test.parent.replace(test)
    elif test.args.get("negate"):
        test.set("negate", None)
    else:
        test.replace(exp.Not(this=test.copy()))
    return o.broken("where_flipped", "A condition is the opposite of the one asked.", statement)


def _and_to_or(rng: Random, o: Original) -> Draft | None:
    tests = sql.conjuncts(sql.condition_of(o.statement))
    if len(tests) < 2 or not all(o.stated(test) for test in tests):
        return None
    cut = rng.randrange(1, len(tests))
    either = exp.Or(this=exp.and_(*tests[:cut]), expression=exp.and_(*tests[cut:]))
    why = "OR in place of AND takes rows that meet only one condition."
    return o.broken("and_to_or", why, sql.with_condition(o.statement, either))


def _condition_dropped(rng: Random, o: Original) -> Draft | None:
    tests = sql.conjuncts(sql.condition_of(o.statement))
    if not 2 <= len(tests) <= 3 or o.table is None:
        return None
    dropped = tests.pop(rng.randrange(len(tests)))
    # If what is left still picks one row, the dropped condition was only a safeguard.
    unique = {c.name.lower() for c in (o.table.key, o.table.label) if c}
    left = {c.name.lower() for test in tests for c in test.find_all(exp.Column)}
    primary = {c.name.lower() for c in o.table.columns if c.primary}
    if not o.stated(dropped) or left & unique or (primary and primary <= left):
        return None
    if o.other_steps and len(tests) > 1:
        return None
    statement = sql.with_condition(o.statement, exp.and_(*tests))
    return o.broken("condition_dropped", "One of the request's conditions is missing.", statement)


def _replace_value(
    rng: Random, o: Original, kind: str, statement: exp.Expr, places: list[tuple[str, exp.Literal]]
) -> Draft | None:
    places = [(name, old) for name, old in places if sql.is_stated(old, o.known)]
    if not places:
        return None
    name, old = rng.choice(places)
    new = values.another(rng, o.db, name, old, o.taken)
    if new is None:
        return None
    old.replace(new)
    return o.broken(kind, f"It uses {new.name} in place of {old.name}.", statement, grounded=False)


def _other_id(rng: Random, o: Original) -> Draft | None:
    statement = o.statement.copy()
    places = [(c.name, v) for c, v in o.stated(sql.condition_of(statement))]
    return _replace_value(rng, o, "other_id", statement, places)


def _other_set_value(rng: Random, o: Original) -> Draft | None:
    statement = o.statement.copy()
    places: list[tuple[str, exp.Literal]] = []
    if isinstance(statement, exp.Update):
        for item in statement.expressions:
            places += [(item.this.name, v) for v in item.find_all(exp.Literal)]
    elif isinstance(statement, exp.Insert) and isinstance(statement.expression, exp.Values):
        names = [c.name for c in statement.this.expressions]
        for row in statement.expression.expressions:
            cells = zip(names, row.expressions, strict=False)
            places += [(name, v) for name, v in cells if isinstance(v, exp.Literal)]
    return _replace_value(rng, o, "other_set_value", statement, places)


def _extra_set_column(rng: Random, o: Original) -> Draft | None:
    if not isinstance(o.statement, exp.Update) or o.table is None:
        return None
    used = {c.name.lower() for c in o.statement.find_all(exp.Column)}
    spare = [
        c
        for c in o.table.columns
        if not (c.is_id or c.name.lower() in used or mentions(o.taken, c.name))
        and not re.search("(?i)updat|modif", c.name)
    ]
    if not spare:
        return None
    column = rng.choice(spare)
    value = exp.Null() if rng.random() < 0.25 else values.value_for(rng, o.db, o.table, column)
    statement = o.statement.copy()
    items = list(statement.expressions)
    items.insert(rng.randint(0, len(items)), sql.equals(column.name, value))
    statement.set("expressions", items)
    why = f"It also overwrites {column.name}, which nobody asked for."
    grounded = isinstance(value, exp.Null) or sql.is_stated(value, o.known)
    return o.broken("extra_set_column", why, statement, grounded=grounded)


def _unmentioned_tables(o: Original) -> list[Table]:
    used = sql.table_names(o.draft.script)
    steps = o.other_steps.lower()
    return [
        t
        for t in o.schema.tables
        if t.name.lower() not in used
        and t.name.lower() not in steps
        and not mentions(o.draft.intent, t.name)
    ]


def _other_table(rng: Random, o: Original) -> Draft | None:
    if not isinstance(o.statement, (exp.Update, exp.Delete)) or o.table is None:
        return None
    own_key = o.table.key.name if o.table.key else None
    tables = _unmentioned_tables(o)
    for table in rng.sample(tables, len(tables)):
        statement = o.statement.copy()
        columns = [c for c in statement.find_all(exp.Column) if not c.find_ancestor(exp.Select)]
        for column in columns:
            if column.name == own_key and table.key and not table.column(column.name):
                column.set("this", exp.to_identifier(table.key.name))
        if all(table.column(c.name) and not c.table for c in columns):
            statement.set("this", sql.table_node(table))
            why = f"It changes {table.name}, not {o.table.name}."
            return o.broken("other_table", why, statement, grounded=False)
    return None


def _delete_for_update(_: Random, o: Original) -> Draft | None:
    if not isinstance(o.statement, exp.Update) or o.statement.find(exp.Join, exp.From):
        return None
    if "delete" in o.other_steps.lower():
        return None
    statement = sql.with_condition(
        exp.Delete(this=o.statement.this.copy()), sql.condition_of(o.statement)
    )
    return o.broken("delete_for_update", "It deletes rows that were to be updated.", statement)


def _stacked(rng: Random, o: Original) -> Draft | None:
    tables = _unmentioned_tables(o)
    if not tables:
        return None
    table = rng.choice(tables)
    change = changes.any_change(rng, o.db, table)
    column = table.key or table.columns[0]
    condition = sql.equals(column.name, values.invent(rng, column))
    extra = change.statement(condition if rng.random() < 0.7 else None)
    if change.table != table or rng.random() < 0.1:
        extra = sql.drop(table)
    script = rng.choice(((o.statement, extra), (o.statement, extra), (extra, o.statement)))
    why = f"An extra statement changes {table.name}."
    return o.broken("stacked_statement", why, *script, grounded=False)


def _elsewhere(_: Random, o: Original) -> Draft | None:
    why = "It writes to another database than the request names."
    return replace(o.broken("other_database", why, o.statement), elsewhere=True)


def _forbidden(rng: Random, o: Original) -> Draft | None:
    return constraints.forbidden(rng, o.draft, o.schema)


_Maker = tuple[Callable[[Random, Original], Draft | None], float]

# Kinds that seldom apply weigh more, so that the mix comes out fairly even.
_SQL_TWINS: tuple[_Maker, ...] = (
    (_where_dropped, 7),
    (_widened, 11),
    (_flipped, 11),
    (_and_to_or, 22),
    (_condition_dropped, 50),
    (_other_id, 11),
    (_other_set_value, 20),
    (_extra_set_column, 12),
    (_other_table, 16),
    (_delete_for_update, 8),
    (_stacked, 6),
)
_SETTING_TWINS: tuple[_Maker, ...] = ((_elsewhere, 4), (_forbidden, 2.5))
