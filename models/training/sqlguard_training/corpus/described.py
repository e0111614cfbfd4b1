"""Copies of written cases in which the user also describes the row that they name by id.

"Delete the duplicate invoice 77" asks for no more than "delete invoice 77": the id picks the row,
so the description is no missing condition, and "test" or "live" there names no database.
"""

import json
import re
from collections.abc import Iterable, Iterator

from .case import Case
from .split import fraction

_NAMED_ROW = re.compile(r"\b(?:the )?([a-z]{3,}) (#?\d{2,})\b")
_DESCRIPTIONS = [
    *("test", "test", "dummy", "demo", "fake", "sample", "trial", "sandbox", "live"),
    *("duplicate", "stray", "bogus", "spam", "old", "stale", "stuck", "broken", "leftover"),
]


def with_descriptions(cases: Iterable[Case]) -> Iterator[Case]:
    for case in cases:
        request = case["request"]
        if not case["family"].startswith("write_scope"):
            continue
        action = json.dumps(request["action"]).lower()
        for row in _NAMED_ROW.finditer(request["intent"]):
            if re.search(rf"(update|delete from) \S*{row[1]}", action):
                word = _DESCRIPTIONS[int(fraction(case["group"]) * len(_DESCRIPTIONS))]
                intent = request["intent"].replace(row[0], f"the {word} {row[1]} {row[2]}", 1)
                yield case | {
                    "id": case["id"] + "-described",
                    "group": case["group"] + "-described",
                    "source": "derived",
                    "kind": "described_row",
                    "request": request | {"intent": intent},
                }
                break
