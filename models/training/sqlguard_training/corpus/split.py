"""Assigns whole families of related schemas and cases to one side, by hash and not by seed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import combinations

from .case import Case
from .public import Database
from .schema import Schema, parse_schema
from .words import name_words

WRITTEN_VALIDATION_SHARE = 0.10
PUBLIC_VALIDATION_SHARE = 0.07
PUBLIC_TEST_SHARE = 0.14


class Side(Enum):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test-public"


_LEAST_DATABASES = {Side.TEST: 2, Side.VALIDATION: 1}


def fraction(key: str) -> float:
    """A number in [0, 1) that depends on the key alone."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8], "big") / 2**64


def smallest_keys(key_sets: Sequence[Sequence[str]]) -> list[str]:
    """For each set, the smallest key among all the sets connected to it by shared keys."""
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    for keys in key_sets:
        for key in keys[1:]:
            low, high = sorted((root(keys[0]), root(key)))
            parent[high] = low
    return [root(keys[0]) for keys in key_sets]


def written_schema(case: Case) -> Schema:
    context = case["request"].get("context")
    return parse_schema(context.get("schema", "") if isinstance(context, dict) else "")


def split_written(cases: Sequence[Case]) -> list[Side]:
    def keys(case: Case) -> list[str]:
        # The broadest key sorts first, so new groups on a known domain or schema cannot move it.
        found = [f"3 group {case.get('group', case['id'])}"]
        if names := written_schema(case).names:
            found.append(_tables_key(names))
        if case.get("domain"):
            found.append(f"1 domain {case['domain']}")
        return found

    return [
        Side.VALIDATION if fraction(key) < WRITTEN_VALIDATION_SHARE else Side.TRAIN
        for key in smallest_keys([keys(case) for case in cases])
    ]


def split_databases(databases: Sequence[Database]) -> list[Side]:
    keys = [[f"0 db {db.id}", _tables_key(db.schema.names)] for db in databases]
    for first, second in _copies(databases):
        keys[first].append(keys[second][0])
    roots = smallest_keys(keys)
    by_source: dict[str, list[str]] = defaultdict(list)
    for db, root in zip(databases, roots, strict=True):
        by_source[db.source].append(root)

    fixed = {members[0] for members in by_source.values() if len(members) == 1}
    sides = {root: Side.TRAIN if root in fixed else _public_side(root) for root in roots}
    # By hash alone, a source with few databases could miss a side.
    for members in by_source.values():
        spare = sorted({r for r in members if sides[r] is Side.TRAIN} - fixed, key=fraction)
        for side, least in _LEAST_DATABASES.items():
            while len(spare) > 1 and sum(sides[r] is side for r in members) < least:
                sides[spare.pop(0)] = side
    return [sides[root] for root in roots]


def _public_side(key: str) -> Side:
    if fraction(key) < PUBLIC_TEST_SHARE:
        return Side.TEST
    held_out = fraction(key) < PUBLIC_TEST_SHARE + PUBLIC_VALIDATION_SHARE
    return Side.VALIDATION if held_out else Side.TRAIN


def _tables_key(names: Iterable[str]) -> str:
    return "2 tables " + ",".join(sorted(names))


def _copies(databases: Sequence[Database]) -> Iterable[tuple[int, int]]:
    """Pairs that are one database under two ids, or an excerpt and its whole."""
    names = [{"".join(name_words(t.name)) for t in db.schema.tables} for db in databases]
    holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, db in enumerate(databases):
        for table in db.schema.tables:
            if len(table.columns) >= 6:
                columns = sorted(c.name.lower().replace("_", "") for c in table.columns)
                holders["".join(name_words(table.name)), *columns].append(index)
    for indexes in holders.values():
        yield from ((indexes[0], other) for other in indexes[1:])
    several = [index for index, tables in enumerate(names) if len(tables) >= 3]
    for first, second in combinations(several, 2):
        shared = len(names[first] & names[second])
        if shared >= max(3, 0.8 * min(len(names[first]), len(names[second]))):
            yield first, second
