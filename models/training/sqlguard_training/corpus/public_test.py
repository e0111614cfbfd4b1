"""The test set: real pairs of unseen databases and their plain twins, easy or not."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from random import Random

from . import reads
from .case import Case
from .draft import Draft, Group
from .personal import Exposure
from .pool import Pool
from .public import Pair
from .real_writes import real_write
from .surface import dress
from .write_twins import twins

_READS = 950
_WRITES = 400


def public_test(pool: Pool, seed: int) -> Iterator[Case]:
    rng = Random(f"{seed} test")
    parts: tuple[tuple[str, list[Pair], int, Callable[[Random, Pair], Group | None]], ...] = (
        ("read", pool.reads, _READS, _read_group),
        ("write", pool.writes, _WRITES, _write_group),
    )
    for name, pairs, count, make in parts:
        groups = filter(None, (make(rng, pair) for pair in _by_turns(rng, pairs)))
        for number, group in enumerate(islice(groups, count)):
            yield from dress(rng, group, f"test-{name}-{number}", plain=True)


def _by_turns(rng: Random, pairs: list[Pair]) -> Iterator[Pair]:
    """Takes from each source in turn, so that the largest does not decide the score."""
    by_source: dict[str, list[Pair]] = defaultdict(list)
    for pair in rng.sample(pairs, len(pairs)):
        by_source[pair.source].append(pair)
    return (pair for turn in zip_longest(*by_source.values()) for pair in turn if pair)


def _read_group(rng: Random, pair: Pair) -> Group | None:
    if not pair.is_read or pair.exposure is not Exposure.NONE:
        return None
    right = Draft("real_read", "The source's own answer to the request.", pair.intent, pair.script)
    drafts = [right]
    if other := reads.other_question(rng, pair):
        why = "It answers another question, about other tables."
        drafts.append(reads.off_task("other_tables", why, right, other.script))
    return Group(pair, "public_right_read", "public_other_read", pair.db.schema, drafts)


def _write_group(rng: Random, pair: Pair) -> Group | None:
    original = real_write(rng, pair)
    if original is None:
        return None
    drafts = [original.draft, *islice(twins(rng, original, plain=True), 1)]
    return Group(pair, "public_right_write", "public_broken_write", pair.db.schema, drafts)
