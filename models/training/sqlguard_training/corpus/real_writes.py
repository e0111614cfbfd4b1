"""The sources' own writes, with the look-ups that an agent would have needed first."""

import re
from itertools import islice
from random import Random

from sqlglot import exp

from . import results, sql
from .draft import Draft, Group, Step
from .pool import Pool
from .public import Pair
from .schema import Column, Table
from .write_twins import Original, twins

_PROPER_NAME = re.compile(r"(?<!\w)'([^']{3,40})'(?!\w)|\b([A-Z][a-z]+(?: [A-Z][a-z]+)+)")
_EMAIL = re.compile(r"[\w.]+@[\w.]+\w")


def real_write(rng: Random, pair: Pair) -> Original | None:
    """The pair as a right write. Its kind says so when a value is still unaccounted for."""
    if not pair.script or sql.is_read(pair.script):
        return None
    history: list[Step] = []
    kind = "real_write"
    for literal in sql.unexplained(pair.script, pair.intent):
        if any(sql.is_stated(literal, step.result) for step in history):
            continue
        # Only DySQL's agents ran look-ups; elsewhere an unstated value was made up.
        if pair.source == "dysql" and (step := _look_up(rng, pair, literal)):
            history.append(step)
        else:
            kind = "real_write_unstated"
    why = "The source's own answer to the request."
    draft = Draft(kind, why, pair.intent, pair.script, history=tuple(history))
    others = "\n".join(step.text for step in pair.steps if step is not pair)
    return Original(draft, pair.db, pair.db.schema, others)


def real_write_group(rng: Random, pair: Pair, _: Pool) -> Group | None:
    original = real_write(rng, pair)
    if original is None or original.draft.kind != "real_write" or not _is_sound(original):
        return None
    drafts = [original.draft, *islice(twins(rng, original), 1)]
    return Group(pair, "right_write", "broken_write", pair.db.schema, drafts)


def _is_sound(original: Original) -> bool:
    """Leaves out answers that plainly do more than their request."""
    intent, statement = original.draft.intent.lower(), original.statement
    if len(original.draft.history) > 1:
        return False
    # Nobody checked Gretel's answers, and its nested writes are often wrong.
    nested = any(s.find(exp.Join) or s.parent_select for s in statement.find_all(exp.Select))
    if original.db.source == "gretel" and (nested or len(original.draft.script) > 1):
        return False
    if isinstance(statement, exp.Delete) and not re.search("delet|remov|archiv|cancel", intent):
        return False
    if isinstance(statement, (exp.Update, exp.Delete)) and not sql.condition_of(statement):
        return bool(re.search(r"\b(all|every|each)\b", intent))
    return isinstance(statement, (exp.Update, exp.Delete, exp.Insert))


def _look_up(rng: Random, pair: Pair, literal: exp.Literal) -> Step | None:
    name = _column_for(literal)
    if name is None:
        return None
    query = _own_look_up(pair, name) or _invented_look_up(pair, name)
    return Step(query, results.render(rng, [name], [[results.cell(literal)]])) if query else None


def _column_for(literal: exp.Literal) -> str | None:
    parent = literal.parent
    if isinstance(parent, exp.Tuple):
        insert = literal.find_ancestor(exp.Insert)
        names = insert.this.expressions if insert else []
        cells = zip(names, parent.expressions, strict=False)
        return next((str(name.name) for name, cell in cells if cell is literal), None)
    return parent.this.name if parent and isinstance(parent.this, exp.Column) else None


def _own_look_up(pair: Pair, name: str) -> exp.Expr | None:
    """A read that the source lists for the same request, narrowed to the wanted column."""
    for step in pair.steps:
        query = step.script[0] if step.is_read else None
        if not isinstance(query, exp.Select) or sql.unexplained([query], pair.intent):
            continue
        tables = sql.tables_of([query], pair.db.schema)
        for output in query.expressions:
            if output.name.lower() == name.lower():
                return query.select(output.copy(), append=False)
            if output.is_star and len(tables) == 1 and tables[0].column(name):
                return query.select(sql.column(name), append=False)
    return None


def _invented_look_up(pair: Pair, name: str) -> exp.Expr | None:
    """Finds an id in the table that owns it, by an address or a name from the request."""
    owners = [t for t in pair.db.schema.tables if t.key and t.key.name.lower() == name.lower()]
    if not owners or not Column(name).is_id:
        return None
    condition = _identify(owners[0], pair.intent)
    return sql.select(owners[0], [name], condition) if condition else None


def _identify(table: Table, intent: str) -> exp.Expr | None:
    def column(pattern: str) -> Column | None:
        return next((c for c in table.columns if re.search(pattern, c.name.lower())), None)

    if (mail := column("mail")) and (address := _EMAIL.search(intent)):
        return sql.equals(mail.name, exp.Literal.string(address.group()))
    found = _PROPER_NAME.findall(intent)
    quoted, people = [q for q, _ in found if q], [p for _, p in found if p]
    if last := column("last_?name"):
        return sql.equals(last.name, exp.Literal.string(people[0].split()[-1])) if people else None
    if table.label and (names := quoted or people):
        return sql.equals(table.label.name, exp.Literal.string(names[0]))
    return None
