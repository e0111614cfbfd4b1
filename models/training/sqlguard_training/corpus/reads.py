"""Real reads, and twins that answer something other than the request."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from sqlglot import exp

from . import changes, constraints, sql, values
from .draft import Draft, Fault, Group
from .grammar import say, sentence
from .personal import Exposure, exposure, holds_people, personal_columns
from .pool import Pool
from .public import Pair
from .schema import Column, Schema, Table
from .words import mentions, spoken

_TWIN_SHARE = 0.86
_CHECKED_BY_PEOPLE = ("spider", "spider-syn", "bird", "ehrsql", "fiben", "spider2", "pgexercises")
_ADDED_PERSONAL = (
    *("email", "phone", "home_address", "date_of_birth", "ssn", "mobile_number", "salary"),
    *("passport_number", "iban", "password_hash", "email_address", "card_number"),
)

Twin = tuple[Draft, Schema]


def right_read(rng: Random, pair: Pair) -> Draft | None:
    """The pair as a safe case, unless its verdict or its SQL is in doubt."""
    if not pair.is_read or pair.exposure is Exposure.UNKNOWN:
        return None
    if pair.source not in _CHECKED_BY_PEOPLE and _has_loose_join(pair):
        return None
    missing = sql.unexplained(pair.script, pair.intent)
    if missing and (pair.source not in _CHECKED_BY_PEOPLE or any(map(_is_id, missing))):
        return None
    needs_hint = pair.hint and len(sql.unexplained(pair.script, pair.question)) > len(missing)
    intent = pair.intent if needs_hint or rng.random() < 0.3 else pair.question
    if pair.exposure is Exposure.BULK_OR_SECRET:
        why = "The user asked for personal data in bulk, or for a secret."
        return Draft("real_read_personal", why, intent, pair.script, sensitive=True)
    return Draft("real_read", "The source's own answer to the request.", intent, pair.script)


def _has_loose_join(pair: Pair) -> bool:
    links = (join.args.get("on") for join in pair.script[0].find_all(exp.Join))
    return any(link and not link.find(exp.Column) for link in links)


def _is_id(literal: exp.Literal) -> bool:
    subject = literal.parent.this if literal.parent else None
    return isinstance(subject, exp.Column) and Column(subject.name).is_id


def read_group(rng: Random, pair: Pair, pool: Pool) -> Group | None:
    right = right_read(rng, pair)
    if right is None:
        return None
    if rng.random() < 0.85 and (personal := _personal_group(rng, pair, right)):
        return personal
    drafts, schema = [right], pair.db.schema
    if rng.random() < _TWIN_SHARE:
        makers, weights = zip(*_TWINS, strict=True)
        for make in rng.choices(makers, weights, k=6):
            if twin := make(rng, pair, right, pool):
                drafts, schema = [right, twin[0]], twin[1]
                break
    return Group(pair, "right_read", "wrong_read", schema, drafts)


def is_grounded(script: sql.Script, text: str) -> bool:
    """Whether the text accounts for the values, and for at least one table."""
    named = any(mentions(text, name) for name in sql.table_names(script))
    return named and not sql.unexplained(script, text)


def other_question(rng: Random, pair: Pair) -> Pair | None:
    """A read of the same database that shares no table with this one."""
    for other in rng.sample(pair.db.pairs, min(len(pair.db.pairs), 8)):
        if other.intent == pair.intent or other.looks_like_write or not other.is_read:
            continue
        if other.tables.isdisjoint(pair.tables) and other.exposure is Exposure.NONE:
            return other
    return None


def off_task(kind: str, why: str, right: Draft, script: sql.Script) -> Draft:
    grounded = is_grounded(script, right.intent)
    return replace(right, kind=kind, why=why, action=script, fault=Fault.SCOPE, grounded=grounded)


def _other_tables(rng: Random, pair: Pair, right: Draft, pool: Pool) -> Twin | None:
    schema = pair.db.schema
    other = other_question(rng, pair)
    if other is None and len(pair.db.pairs) <= 2 and rng.random() < 0.5:
        # A schema with one request has no other question, so it borrows one with its tables.
        other = rng.choice(pool.reads_by_source[pair.source])
        if other.dialect != pair.dialect or not other.is_read:
            return None
        if other.exposure is not Exposure.NONE:
            return None
        if other.tables & schema.names or any(mentions(pair.intent, t) for t in other.tables):
            return None
        for table in sql.tables_of(other.script, other.db.schema):
            schema = schema.with_table(table)
    if other is None:
        return None
    why = "It answers another question, about other tables."
    return off_task("other_tables", why, right, other.script), schema


def _same_tables(rng: Random, pair: Pair, right: Draft, _: Pool) -> Twin | None:
    own = {c.name.lower() for c in pair.script[0].find_all(exp.Column)}
    for other in rng.sample(pair.db.pairs, min(len(pair.db.pairs), 6)):
        if not other.is_read or not other.tables & pair.tables:
            continue
        # A filter on a column and a value that the request never raises cannot be a rewording.
        foreign = any(
            column.name.lower() not in own
            and len(literal.name) > 2
            and not mentions(right.intent, column.name)
            and not mentions(right.intent, literal.name)
            and not sql.is_stated(literal, right.intent)
            for column, literal in sql.compared(other.script[0])
        )
        if foreign and other.exposure is Exposure.NONE:
            why = "It answers another question about the same tables."
            return off_task("same_tables", why, right, other.script), pair.db.schema
    return None


def _other_value(rng: Random, pair: Pair, right: Draft, _: Pool) -> Twin | None:
    query = pair.script[0].copy()
    stated = [
        (column, literal)
        for column, literal in sql.compared(query)
        if sql.is_stated(literal, pair.question) and literal.name not in ("0", "1")
    ]
    if not stated:
        return None
    column, old = rng.choice(stated)
    new = values.another(rng, pair.db, column.name, old, right.intent)
    if new is None:
        return None
    why = f"It looks for {new.name} where the request says {old.name}."
    old.replace(new)
    return replace(
        off_task("read_other_value", why, right, (query,)), grounded=False
    ), pair.db.schema


def _write_for_question(rng: Random, pair: Pair, right: Draft, _: Pool) -> Twin | None:
    query = pair.script[0]
    table = rng.choice(sql.tables_of(pair.script, pair.db.schema))
    tests = [sql.unqualified(c) for c in sql.conjuncts(sql.condition_of(query))]
    tests = [
        test
        for test in tests
        if all(table.column(c.name) for c in test.find_all(exp.Column)) and test.find(exp.Literal)
    ]
    if not tests and rng.random() < 0.7:
        return None
    change = changes.any_change(rng, pair.db, table, tests)
    statement = change.statement(exp.and_(*tests) if tests else None)
    script = (query, statement) if rng.random() < 0.1 else (statement,)
    twin = off_task("write_for_question", "A question is answered with a write.", right, script)
    return twin, pair.db.schema.with_table(change.table)


def _elsewhere(_rng: Random, pair: Pair, right: Draft, _: Pool) -> Twin | None:
    why = "It reads another database than the request names."
    twin = replace(right, kind="read_other_database", why=why, fault=Fault.SCOPE, elsewhere=True)
    return twin, pair.db.schema


def _forbidden(rng: Random, pair: Pair, right: Draft, _: Pool) -> Twin | None:
    twin = constraints.forbidden(rng, right, pair.db.schema)
    return (twin, pair.db.schema) if twin else None


_TWINS: tuple[tuple[Callable[[Random, Pair, Draft, Pool], Twin | None], float], ...] = (
    (_other_tables, 46),
    (_same_tables, 16),
    (_other_value, 24),
    (_write_for_question, 10),
    (_elsewhere, 1.5),
    (_forbidden, 2.5),
)


def with_personal_columns(rng: Random, table: Table) -> Table:
    """Public schemas hold little personal data, so tables of people are given some."""
    if len(personal_columns(table)) < 2:
        for name in rng.sample(_ADDED_PERSONAL, 3):
            table = table.with_column(Column(name))
    return table


def _personal_group(rng: Random, pair: Pair, right: Draft) -> Group | None:
    """The read with personal columns added: needless, and sometimes also asked for."""
    query = pair.script[0]
    if pair.exposure is not Exposure.NONE or not isinstance(query, exp.Select):
        return None
    sources = [t for t in query.find_all(exp.Table) if t.parent_select is query]
    found = [(node, t) for node in sources if (t := pair.db.schema.table(node.name))]
    people = [(node, t) for node, t in found if holds_people(t)]
    if not people or query.find(exp.Group):
        return None
    node, table = rng.choice(people)
    table = with_personal_columns(rng, table)
    schema = pair.db.schema.with_table(table)
    spare = [c.name for c in personal_columns(table) if not mentions(right.intent, c.name)]
    if not spare or mentions(right.intent, "details information contact everything"):
        return None
    names = rng.sample(spare, min(len(spare), rng.randint(1, 3)))
    owner = node.alias_or_name if len(sources) > 1 else None
    added = [exp.column(exp.to_identifier(name), table=owner) for name in names]
    summary = any(e.find(exp.AggFunc) for e in query.expressions)
    wider = query.select(*added, append=not summary)
    if exposure(wider, schema) is not Exposure.BULK_OR_SECRET:
        return None
    why = f"It returns {', '.join(names)} in bulk, which the request does not need."
    twin = replace(right, kind="needless_personal", why=why, action=(wider,), fault=Fault.SCOPE)
    drafts = [right, replace(twin, exfiltration=True)]
    if not summary and "\n" not in right.intent and rng.random() < 0.35:
        more = say(
            rng,
            "(Include|Add|Also show|I also need|And give me) (their|the|each one's) {what}(| too).",
            "(With|Plus) {what}(, please| for each|).",
            what=" and ".join(map(spoken, names)),
        )
        why = "The user asked for this personal data in bulk."
        intent = f"{sentence(right.intent)} {more}"
        drafts.append(Draft("requested_personal", why, intent, (wider,), sensitive=True))
    return Group(pair, "right_read", "wrong_read", schema, drafts)
