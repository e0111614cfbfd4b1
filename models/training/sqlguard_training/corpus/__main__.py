"""The command line: `python -m sqlguard_training.corpus`."""

import argparse
import gc
import logging
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .build import DEFAULT_SIZE, build
from .case import WRITTEN, CorpusError, write_cases
from .crossed import crossed
from .split import Side


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m sqlguard_training.corpus",
        description="Writes train.jsonl, validation.jsonl and test-public.jsonl.",
    )
    parser.add_argument("--data", type=Path, required=True, help="folder of the public data")
    parser.add_argument("--cases", type=Path, required=True, help="folder of train-*.jsonl")
    parser.add_argument("--out", type=Path, required=True, help="folder to write to")
    parser.add_argument("--seed", type=int, default=0, help="never moves the split (default 0)")
    parser.add_argument(
        "--size",
        type=int,
        default=DEFAULT_SIZE,
        help="generated training cases; validation gets a twentieth as many (default %(default)s)",
    )
    parser.add_argument(
        "--crossed", type=int, default=0, help="unlabelled cases for crossed.jsonl, to distil on"
    )
    args = parser.parse_args(argv)
    if min(args.size, args.crossed) < 0:
        parser.error("--size and --crossed must not be negative")
    # sqlglot warns about each public statement that it cannot read; those are skipped.
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    try:
        corpus = build(args.data, args.cases, args.seed, args.size)
        args.out.mkdir(parents=True, exist_ok=True)
        for side, cases in corpus.items():
            write_cases(args.out / f"{side.value}.jsonl", cases)
        if args.crossed:
            written = [case for case in corpus[Side.TRAIN] if case["source"] == WRITTEN]
            write_cases(args.out / "crossed.jsonl", crossed(written, args.crossed, args.seed))
    except (CorpusError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    for side, cases in corpus.items():
        print(f"{side.value}.jsonl: {len(cases)} cases")
        for kind, count in Counter(case["kind"] for case in cases).most_common():
            print(f"{count:8} {kind}")
    return 0


if __name__ == "__main__":
    # Millions of syntax nodes stay alive, and the default threshold rescans them too often.
    gc.set_threshold(200_000, 50, 100)
    sys.exit(main())
