"""Reads the output of `sqlguard render`."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from . import heads

INPUT_VERSION = 1


class TrainingError(Exception):
    """Input that cannot be used. The message names the cause."""


@dataclass(frozen=True)
class Window:
    words: list[str]
    tags: list[str]
    """For each word, the names of its marks, separated by spaces."""


@dataclass(frozen=True)
class Example:
    id: str
    group: str
    family: str
    written: bool
    expect: list[str]
    least: int
    """The mildest verdict that the service gives whatever the model says."""
    windows: list[Window]
    facts: list[str]
    targets: Tensor

    @property
    def overruled(self) -> bool:
        """Whether no answer of the model could give a right verdict."""
        return self.least > max(heads.VERDICTS.index(verdict) for verdict in self.expect)


def read(paths: Iterable[Path]) -> list[Example]:
    examples = []
    for path in paths:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        examples.append(_example(line))
                except (KeyError, TypeError, ValueError) as error:
                    raise TrainingError(
                        f"{path}, line {number}: not a row from `sqlguard render` ({error})"
                    ) from error
    if not examples:
        raise TrainingError("no cases to read")
    return examples


def _example(line: str) -> Example:
    row = json.loads(line)
    if row["input_version"] != INPUT_VERSION:
        raise ValueError(f"input_version is {row['input_version']}, not {INPUT_VERSION}")
    return Example(
        id=row["id"],
        group=row.get("group", row["id"]),
        family=row.get("family", ""),
        written=row.get("source", "written") == "written",
        expect=row["expect"],
        least=heads.VERDICTS.index(row["least"]),
        windows=[Window(window["words"], window["tags"]) for window in row["windows"]],
        facts=row["facts"],
        targets=heads.targets(row["expect"], row.get("labels", {}), row["facts"]),
    )
