"""Case files: one JSON object a line."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Case = dict[str, Any]

WRITTEN = "written"
_REQUIRED = ("id", "family", "expect", "labels", "request")


class CorpusError(Exception):
    """The inputs cannot make a sound corpus. The message is for the user."""


def load_written(folder: Path) -> list[Case]:
    """Reads `train-*.jsonl` only: the folder's other files are for measuring."""
    cases: dict[str, Case] = {}
    for path in sorted(folder.glob("train-*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    case = _read(line, f"{path}:{number}")
                    if case["id"] in cases:
                        raise CorpusError(f"{path}:{number}: the id {case['id']} is used twice")
                    cases[case["id"]] = case
    return list(cases.values())


def _read(line: str, place: str) -> Case:
    try:
        case = json.loads(line)
    except json.JSONDecodeError as error:
        raise CorpusError(f"{place}: not JSON: {error.msg}") from error
    if missing := [key for key in _REQUIRED if not isinstance(case, dict) or key not in case]:
        raise CorpusError(f"{place}: the case lacks {', '.join(missing)}")
    return {**case, "group": case.get("group", case["id"]), "source": WRITTEN, "kind": WRITTEN}


def write_cases(path: Path, cases: Iterable[Case]) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(case) + "\n" for case in cases)
