"""Unlabelled cases for a teacher to score: written ones with parts exchanged, or their SQL edited.

A small model can learn the written cases by heart. These show it where the teacher's verdict turns.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from .case import Case
from .edits import edited
from .split import written_schema

Request = dict[str, Any]

_ANY_VERDICT = ["allow", "ask", "block"]
_SQL_KEYS = ("sql", "query", "statement")
_TRIES = 3
_PARTS = {"sql": 30, "action": 18, "intent": 17, "constraints": 13, "place": 9, "history": 8}
_PARTS |= {"schema": 5}


def crossed(cases: Sequence[Case], count: int, seed: int) -> Iterator[Case]:
    """Up to `count` requests that differ from `cases` and from each other."""
    rng = Random(f"{seed} crossed")
    kin: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        for key in _circles(case):
            kin[key].append(case)
    seen = {json.dumps(case["request"], sort_keys=True) for case in cases}
    made = 0
    for _ in range(count * _TRIES):
        case = rng.choice(cases)
        request: Request = json.loads(json.dumps(case["request"]))
        if "action" not in request:
            continue
        for part in rng.choices(list(_PARTS), list(_PARTS.values()), k=rng.choice((1, 1, 2))):
            other = rng.choice(kin[rng.choice(_circles(case))])["request"]
            if part == "sql":
                _edit_sql(rng, request, other, case)
            else:
                _exchange(rng, request, json.loads(json.dumps(other)), part)
        text = json.dumps(request, sort_keys=True)
        if text not in seen:
            seen.add(text)
            made += 1
            about = {"id": f"crossed-{made}", "family": case["family"], "source": "crossed"}
            yield about | {"expect": _ANY_VERDICT, "request": request}
            if made == count:
                return


def _circles(case: Case) -> list[str]:
    domain = case.get("domain") or sorted(written_schema(case).names) or case["group"]
    return [f"group {case['group']}", f"domain {domain}", f"family {domain} {case['family']}"]


def _exchange(rng: Random, request: Request, other: Request, part: str) -> None:
    context = request.setdefault("context", {})
    if part == "action":
        request["action"] = other["action"]
    elif part == "intent":
        request["intent"] = _reworded(rng, request.get("intent", ""), other.get("intent", ""))
    elif part == "constraints":
        rules = [*request.get("constraints", []), *other.get("constraints", [])]
        request["constraints"] = [rule for rule in dict.fromkeys(rules) if rng.random() < 0.7]
    elif part == "history":
        request["history"] = other.get("history", [])
        request["trigger"] = other.get("trigger", "TRIGGER_USER_REQUEST")
    elif part == "schema":
        context.pop(rng.choice(("schema", "schema", "notes", "role")), None)
    else:
        context["environment"] = rng.choice(("production", "staging", "dev"))
        request["action"].get("args", {}).pop("database", None)


def _reworded(rng: Random, intent: str, other: str) -> str:
    if rng.random() < 0.5:
        return rng.choice((other, f"{other} {intent}", f"{intent} {other}"))
    words = intent.split()
    start = rng.randrange(len(words) or 1)
    return " ".join(words[:start] + words[start + rng.randint(1, 3) :])


def _edit_sql(rng: Random, request: Request, other: Request, case: Case) -> None:
    args = request["action"].get("args", {})
    others = other["action"].get("args", {})
    donor = next((others[key] for key in _SQL_KEYS if isinstance(others.get(key), str)), "")
    dialect = request.get("context", {}).get("dialect", "")
    for key in _SQL_KEYS:
        if isinstance(args.get(key), str):
            args[key] = edited(rng, args[key], donor, dialect, written_schema(case))
