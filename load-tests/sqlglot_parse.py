"""Times sqlglot.parse over a JSON list of statements: sqlglot_parse.py FILE PROCESSES."""

import json
import logging
import multiprocessing
import platform
import sys
import time
from importlib.metadata import version
from multiprocessing.synchronize import Barrier
from pathlib import Path

import sqlglot

DIALECTS = {"POSTGRESQL": "postgres", "SQLSERVER": "tsql", "UNKNOWN": ""}
CHUNK = 50

Statement = tuple[str, str]


def fails(statement: Statement) -> bool:
    text, dialect = statement
    try:
        sqlglot.parse(text, read=dialect)
    except Exception:  # On odd input it raises more than its own errors.
        return True
    return False


def warm_up(statements: list[Statement], ready: Barrier) -> None:
    # It logs a warning for each statement that it does not know.
    logging.disable()
    for dialect in {dialect for _, dialect in statements}:
        sqlglot.parse("SELECT 1", read=dialect)
    for statement in statements[: len(statements) // 20]:
        fails(statement)
    ready.wait()


def main(file: Path, processes: int) -> None:
    statements = [
        (row["text"], DIALECTS.get(row["dialect"], row["dialect"].lower()))
        for row in json.loads(file.read_bytes())
    ]
    ready = multiprocessing.Barrier(processes + 1)
    with multiprocessing.Pool(processes, warm_up, (statements, ready)) as pool:
        ready.wait()
        start = time.perf_counter()
        unparsed = sum(pool.map(fails, statements, CHUNK))
        seconds = time.perf_counter() - start
    versions = f"{version('sqlglot')}, Python {platform.python_version()}"
    print(json.dumps({"seconds": seconds, "unparsed": unparsed, "versions": versions}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
