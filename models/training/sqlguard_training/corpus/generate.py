"""Draws groups from a pool until each generator has its share of the rows."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from .browsing import browsing_group
from .case import Case
from .draft import Group
from .made_writes import composed_group, rewritten_group
from .planted import planted_group
from .pool import Pool
from .public import Pair
from .reads import read_group
from .real_writes import real_write_group
from .surface import dress

_PASSES = 4
_DATABASE_SHARE = 0.012
_LEAST_DATABASE_CAP = 60


@dataclass(frozen=True)
class _Generator:
    name: str
    share: float
    make: Callable[[Random, Pair, Pool], Group | None]
    from_writes: bool = False


# Scarce material comes first: what a generator cannot fill passes to the next.
_GENERATORS = (
    _Generator("real-write", 0.11, real_write_group, from_writes=True),
    _Generator("browsing", 0.03, browsing_group),
    _Generator("rewritten", 0.19, rewritten_group),
    _Generator("composed", 0.12, composed_group),
    _Generator("planted", 0.18, planted_group),
    _Generator("read", 0.37, read_group),
)


def generate(pool: Pool, size: int, name: str, seed: int) -> Iterator[Case]:
    """About `size` cases: groups stay whole, and a small pool may run out."""
    cap = max(_LEAST_DATABASE_CAP, size * _DATABASE_SHARE)
    seen: set[str] = set()
    quota = 0.0
    for generator in _GENERATORS:
        rng = Random(f"{seed} {name} {generator.name}")
        quota += size * generator.share
        used: Counter[str] = Counter()
        for pair in _draw(rng, pool.writes if generator.from_writes else pool.reads):
            if len(seen) >= quota:
                break
            group = generator.make(rng, pair, pool) if used[pair.db.id] < cap else None
            if group is None:
                continue
            cases = dress(rng, group, f"{name}-{generator.name}-{len(seen)}")
            keys = {json.dumps(case["request"]) for case in cases}
            if len(keys) == len(cases) and seen.isdisjoint(keys):
                seen |= keys
                used[pair.db.id] += len(cases)
                yield from cases


def _draw(rng: Random, pairs: list[Pair]) -> Iterator[Pair]:
    """Shuffled passes that favour short pairs, since training time goes by tokens."""
    for _ in range(_PASSES):
        for pair in rng.sample(pairs, len(pairs)):
            length = len(pair.intent) + len(pair.text)
            if length < 2_500 and rng.random() < max(0.2, (320 / length) ** 1.5):
                yield pair
