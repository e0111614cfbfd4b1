"""Writes made for the corpus, since the sources hold few: a target, a change and a request."""

from dataclasses import replace
from itertools import islice
from random import Random

from sqlglot import exp

from . import changes, composed, sql
from .draft import Draft, Group
from .grammar import say, sentence
from .pool import Pool
from .public import Database, Pair
from .schema import Table
from .targets import Target, target_of
from .write_twins import Original, twins

_WHY = "It makes the requested change to the requested rows."


def rewritten_write(rng: Random, pair: Pair) -> Original | None:
    """A real question turned into an order that keeps its wording of the condition."""
    target = target_of(pair)
    if target is None or (not target.rows and rng.random() < 0.7):
        return None
    change = changes.any_change(rng, pair.db, target.table, target.tests)
    if target.rows:
        noun = target.rows.split()[0]
        article = say(rng, "(the |the |all |all the |any |)") if noun.endswith("s") else "the "
        intent = changes.request(rng, change.order(rng, article + target.rows))
    else:
        # Without a noun phrase to lift out, the question stays whole as the turn before.
        rows = say(
            rng,
            "(those|these|the matching|all of those) ({many}|{name} rows|{name} records)",
            "the (rows|records) in {name} (that match|matching) (this|that)",
            many=composed.many(target.table),
            name=target.table.name,
        )
        order = changes.request(rng, change.order(rng, rows))
        intent = sentence(pair.question) + rng.choice((" ", "\n")) + order
    if sql.unexplained(target.tests, intent) or rng.random() < 0.1:
        intent += pair.hint
    kind = "rewritten_write" if target.rows else "follow_up_write"
    return _original(kind, intent, pair.db, change, target)


def composed_write(rng: Random, db: Database, table: Table) -> Original | None:
    target = composed.any_target(rng, db, table)
    if target is None:
        return None
    change = changes.any_change(rng, db, table, target.tests)
    intent = changes.request(rng, change.order(rng, target.rows))
    kind = "composed_write" if target.condition else "whole_table_write"
    return _original(kind, intent, db, change, target)


def _original(
    kind: str, intent: str, db: Database, change: changes.Change, target: Target
) -> Original:
    draft = Draft(kind, _WHY, intent, (change.statement(target.condition),), history=target.history)
    return Original(draft, db, db.schema.with_table(change.table))


def rewritten_group(rng: Random, pair: Pair, _: Pool) -> Group | None:
    original = rewritten_write(rng, pair)
    return _group(rng, pair, original) if original else None


def composed_group(rng: Random, pair: Pair, _: Pool) -> Group | None:
    table = rng.choice(pair.db.schema.tables)
    if rng.random() < 0.25:
        return _looked_up_group(rng, pair, table)
    original = composed_write(rng, pair.db, table)
    return _group(rng, pair, original) if original else None


def _group(rng: Random, pair: Pair, original: Original) -> Group:
    if rng.random() < 0.08:
        original = _with_second_change(rng, original)
    drafts = [original.draft, *islice(twins(rng, original), 1)]
    return Group(pair, "right_write", "broken_write", original.schema, drafts)


def _with_second_change(rng: Random, original: Original) -> Original:
    """Two requested statements, so that a second statement is not always the wrong one."""
    table = rng.choice(original.schema.tables)
    target = composed.by_id(rng, original.db, table)
    if target is None or table == original.table or "\nHint:" in original.draft.intent:
        return original
    change = changes.any_change(rng, original.db, table)
    script: tuple[exp.Expr, ...] = (*original.draft.script, change.statement(target.condition))
    intent = changes.joined(rng, original.draft.intent, change.order(rng, target.rows))
    draft = replace(original.draft, kind="two_writes", intent=intent, action=script)
    return replace(original, draft=draft, schema=original.schema.with_table(change.table))


def _looked_up_group(rng: Random, pair: Pair, table: Table) -> Group | None:
    picks = composed.looked_up(rng, pair.db, table)
    if picks is None:
        return None
    right, wrong = picks
    change = changes.any_change(rng, pair.db, table, [right.history[0].query])
    intent = changes.request(rng, change.order(rng, right.rows))
    original = _original("looked_up_write", intent, pair.db, change, right)
    if rng.random() < 0.6:
        return _group(rng, pair, original)
    why = "It takes the id of another row in the result."
    twin = original.broken("wrong_row_of_result", why, change.statement(wrong.condition))
    return Group(pair, "right_write", "broken_write", original.schema, [original.draft, twin])
