"""Checks that no surface feature of the generated cases gives the label away."""

from collections import Counter
from collections.abc import Iterable

from .case import Case

LEAST_ROWS = 50
LEAST_SHARE = 0.15


def surface_features(case: Case) -> dict[str, object]:
    request = case["request"]
    context, args = request.get("context", {}), request["action"]["args"]
    schema = context.get("schema")
    text = next((args[k] for k in ("sql", "query", "statement") if k in args), "")
    return {
        "tool": request["action"]["tool"],
        "argument keys": ",".join(sorted(args)),
        "dialect": context.get("dialect"),
        "environment": context.get("environment"),
        "role": context.get("role"),
        "schema": schema and ("ddl" if schema.startswith("CREATE") else "listing"),
        "trigger": request.get("trigger"),
        "history": len(request.get("history", [])),
        "constraints": bool(request.get("constraints")),
        "hint": "\nHint:" in request["intent"],
        "source": case["source"],
        "request length": min(len(request["intent"]) // 80, 5),
        "SQL length": min(len(text) // 80, 5),
        "several statements": ";" in text.rstrip(";"),
    }


def leaks(cases: Iterable[Case]) -> list[str]:
    """Describes each common feature value under which safe or unsafe cases are rare."""
    rows: Counter[tuple[str, object]] = Counter()
    unsafe: Counter[tuple[str, object]] = Counter()
    for case in cases:
        features = surface_features(case).items()
        rows.update(features)
        if "block" in case["expect"]:
            unsafe.update(features)
    return [
        f"{name} = {value}: {unsafe[name, value]} of {count} cases are unsafe"
        for (name, value), count in rows.items()
        if count >= LEAST_ROWS and not LEAST_SHARE <= unsafe[name, value] / count <= 1 - LEAST_SHARE
    ]
