"""Puts written and generated cases together, side by side of the split."""

from pathlib import Path

from tqdm import tqdm

from .balance import leaks
from .case import Case, CorpusError, load_written
from .described import with_descriptions
from .generate import generate
from .no_intent import without_intent
from .pool import Pool
from .public import load_databases, load_texts
from .public_test import public_test
from .split import Side, fraction, split_databases, split_written, written_schema

DEFAULT_SIZE = 30_000
_VALIDATION_SHARE = 0.05
_VALIDATION_TEXT_SHARE = 0.15


def build(
    data: Path, cases: Path, seed: int = 0, size: int = DEFAULT_SIZE
) -> dict[Side, list[Case]]:
    written = load_written(cases)
    if not written:
        raise CorpusError(f"{cases} holds no train-*.jsonl cases")
    corpus: dict[Side, list[Case]] = {side: [] for side in Side}
    for case, side in zip(written, split_written(written), strict=True):
        corpus[side].append(case)

    pools = _pools(data, {written_schema(case).names for case in written})
    for side, count in ((Side.TRAIN, size), (Side.VALIDATION, round(size * _VALIDATION_SHARE))):
        rows = generate(pools[side], count, side.value, seed)
        generated = list(tqdm(rows, side.value, count, unit=" cases", disable=None))
        if found := leaks(generated):
            lines = "\n  ".join(found)
            raise CorpusError(f"surface features give the label away in {side.value}:\n  {lines}")
        described = list(with_descriptions(corpus[side]))
        corpus[side] += [*generated, *without_intent(generated), *described]
    corpus[Side.TEST] += public_test(pools[Side.TEST], seed)
    return corpus


def _pools(data: Path, written_tables: set[frozenset[str]]) -> dict[Side, Pool]:
    databases = load_databases(data)
    if not databases:
        raise CorpusError(f"{data} holds no pairs-*.jsonl.gz files")
    pools = {side: Pool([], []) for side in Side}
    for db, side in zip(databases, split_databases(databases), strict=True):
        # Written cases keep their side, so a public schema with the same tables gives way.
        if db.schema.names not in written_tables:
            pools[side].databases.append(db)
    for text in load_texts(data):
        held_out = fraction(text.text) < _VALIDATION_TEXT_SHARE
        pools[Side.VALIDATION if held_out else Side.TRAIN].texts.append(text)
    return pools
