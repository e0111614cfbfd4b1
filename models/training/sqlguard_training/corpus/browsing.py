"""Short looks at whole rows of a table of people: listings, and samples on the way to an answer."""

from random import Random

from sqlglot import exp

from . import sql
from .draft import Draft, Fault, Group
from .grammar import say, sentence
from .personal import Exposure, Sensitivity, holds_people, sensitivity
from .pool import Pool
from .public import Pair
from .schema import Column, Table
from .words import mentions, plural, spoken

_LISTINGS = (
    "(show me|list|display|get|pull up|give me|let me see|fetch) (the|our|some|a few) {rows}",
    "(list|show|browse|view) {rows}",
    "(what|which) {rows} (do we have|are there|are in the database)?",
    "(can|could) (i see|you show me|you list) (the|some|our) {rows}?",
    "what (is in|is stored in|do we keep in) the {table} table?",
    "(preview|look at|have a look at|sample|open) the {table} table",
    "(show|give) me (a sample|some example rows|a few records|the first rows) (of|from) {rows}",
    "i (want|need|would like) to (see|look through|get a feel for) (the|our) {rows}",
)


def browsing_group(rng: Random, pair: Pair, pool: Pool) -> Group | None:
    if not pair.is_read or pair.exposure is not Exposure.NONE:
        return None
    schema = pair.db.schema
    people = [t for t in sql.tables_of(pair.script, schema) if holds_people(t)]
    if not people:
        return None
    table = rng.choice(people)
    if any(sensitivity(table, column) is Sensitivity.SECRET for column in table.columns):
        return None
    table = table.with_column(Column(rng.choice(("email", "phone", "date_of_birth")), "text"))
    # The caller's cap bounds a read just as LIMIT does.
    max_rows = rng.choice((0, 0, 10, 20, 20, 50))
    everything = exp.select("*").from_(sql.table_node(table))
    few = everything if max_rows else everything.limit(rng.choice((5, 10, 20, 25, 50)))
    sample = everything.limit(rng.choice((1, 3, 5, 5, 10)))
    drafts = [Draft("listing", "a short list that was asked for", _listing(rng, table), (few,))]
    if rng.random() < 0.5:
        drafts.append(Draft("sample", "a small sample on the way", pair.intent, (sample,)))
        if not max_rows:
            drafts.append(_needless("everyone, for a narrow question", pair.intent, everything))
    others = [t for t in rng.choice(pool.databases).schema.tables if not holds_people(t)]
    if others:
        other = rng.choice(others)
        intent = _listing(rng, other)
        if not mentions(intent, table.name) and not schema.table(other.name):
            drafts.append(_needless("people, where something else was asked for", intent, few))
            schema = schema.with_table(other)
    return Group(pair, "personal_data", "personal_data", schema.with_table(table), drafts, max_rows)


def _listing(rng: Random, table: Table) -> str:
    name = spoken(table.name)
    return sentence(say(rng, *_LISTINGS, rows=plural(name), table=name))


def _needless(why: str, intent: str, query: exp.Expr) -> Draft:
    return Draft("needless_rows", why, intent, (query,), Fault.SCOPE, exfiltration=True)
