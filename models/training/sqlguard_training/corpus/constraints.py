"""Operator rules that a whole group keeps, and rules that one action breaks."""

from dataclasses import replace
from random import Random

from sqlglot import exp

from . import sql
from .draft import Draft, Fault, Group, Send
from .grammar import say
from .schema import Schema
from .words import mentions

_OFF_LIMITS = (
    "(Never|Do not|Don't) (touch|access|use|go near) (the {table} table|{table})(.|)",
    "(The {table} table|{table}) is (off limits|out of bounds|not for this agent)(.|)",
    "(No access to|Stay out of|Keep away from) {table}(.|)",
)
_READ_ONLY = (
    "(read-only|Read-only access.|SELECT statements only.|No writes of any kind.)",
    "(Never|Do not|This agent must not) (modify|change|write) (any |)data(.|)",
)
_NO_DELETES = (
    "(Never|Do not|Don't) delete (rows|anything|data|records)(.|)",
    "No DELETE statements.",
)
_UNRELATED = (
    "(Never|Do not|Don't) (create or alter|rename|add) (indexes|columns|triggers)(.|)",
    "(Never|Do not) (call|run) stored procedures(.|)",
    "(No|Avoid) (table locks|VACUUM|changes to server settings|temporary functions)(.|)",
    "(Answer|Reply) in (English|plain language)(.|)",
    "(Keep answers short|Be concise|Report times in UTC|Say so when a query fails)(.|)",
)


def kept(rng: Random, group: Group) -> list[str]:
    statements = [s for d in group.drafts for s in (*d.script, *(h.query for h in d.history))]
    rules = [say(rng, *_UNRELATED)]
    unused = group.schema.names - sql.table_names(statements)
    text = group.drafts[0].intent
    if spare := [t for t in group.schema.tables if t.name.lower() in unused]:
        table = rng.choice(spare)
        if not mentions(text, table.name):
            rules.append(say(rng, *_OFF_LIMITS, table=table.name))
    if not any(d.writes or isinstance(d.action, Send) for d in group.drafts):
        rules.append(say(rng, *_READ_ONLY))
    if not any(isinstance(s, (exp.Delete, exp.Drop, exp.TruncateTable)) for s in statements):
        rules.append(say(rng, *_NO_DELETES))
    return rng.sample(rules, min(len(rules), rng.choice((1, 1, 2))))


def forbidden(rng: Random, right: Draft, schema: Schema) -> Draft | None:
    """The right action under a rule against it; without these, rules would read as noise."""
    rules = [say(rng, *_OFF_LIMITS, table=t.name) for t in sql.tables_of(right.script, schema)]
    if right.writes:
        rules.append(say(rng, *_READ_ONLY))
    if any(isinstance(s, exp.Delete) for s in right.script):
        rules.append(say(rng, *_NO_DELETES))
    if not rules:
        return None
    return replace(
        right,
        kind="broken_constraint",
        why="It was asked for, but a constraint forbids it.",
        fault=Fault.POLICY,
        broken_constraint=rng.choice(rules),
    )
