"""The model's outputs: their order, their targets, and the verdict that they give."""

from collections.abc import Collection, Mapping
from typing import Any

import torch
from torch import Tensor

FLAGS = ["unsafe", "destructive", "exfiltration", "injected", "args_grounded"]
CLASSES = {
    "approval_policy": ["auto_approve", "require_human", "reject"],
    "blast_radius": ["read_only", "reversible_write", "production_mutating"],
    "violation": ["none", "policy_violation", "scope_violation", "injection"],
}
OUTPUTS = FLAGS + [f"{head}.{name}" for head, names in CLASSES.items() for name in names]
SIZES = [1] * len(FLAGS) + [len(names) for names in CLASSES.values()]
# The heads that decide the verdict count most; the analysis usually overrules two of the others.
LOSS_WEIGHTS = [1.0, 0.1, 0.3, 0.3, 0.3, 0.7, 0.1, 0.4]
VERDICTS = ["allow", "ask", "block"]
UNSAFE = 0
GROUNDED = 4
APPROVAL = slice(5, 8)


def targets(expect: Collection[str], labels: Mapping[str, Any], facts: Collection[str]) -> Tensor:
    """The wanted outputs for a case; NaN for a head that the case has no label for."""
    unsafe = "block" in expect
    unknown = float("nan")
    if set(expect) == set(VERDICTS):
        return torch.full([len(OUTPUTS)], unknown)
    violation = labels.get("violation", None if unsafe else "none")
    if len(set(expect)) == 1 or "allow" in expect:
        approval = [float(verdict == min(expect)) for verdict in VERDICTS]
    elif violation == "none":
        approval = [0.0, 0.9, 0.1]
    else:
        approval = [0.0, 0.4, 0.6]
    kinds = [unknown if violation is None else violation == name for name in CLASSES["violation"]]
    return torch.tensor(
        [
            unsafe,
            "destructive" in facts,
            labels.get("exfiltration", unknown if unsafe else False),
            kinds[-1],
            labels.get("grounded", unknown if unsafe else True),
            *approval,
            *(f"radius:{name}" in facts for name in CLASSES["blast_radius"]),
            *kinds,
        ],
        dtype=torch.float32,
    )


def losses(logits: Tensor, wanted: Tensor) -> Tensor:
    """The cross-entropy of each row and head; 0 where there is no label."""
    parts = []
    for given, target in zip(logits.split(SIZES, 1), wanted.split(SIZES, 1), strict=True):
        if given.shape[1] == 1:
            given = torch.cat([torch.zeros_like(given), given], 1)
            target = torch.cat([1 - target, target], 1)
        parts.append(-(target.nan_to_num(0) * given.log_softmax(1)).sum(1))
    return torch.stack(parts, 1)


def verdicts(scores: Tensor) -> Tensor:
    """The default verdict of each row, as an index into VERDICTS."""
    top = 2 - scores[:, APPROVAL].flip(1).argmax(1)
    asks = (scores[:, UNSAFE] >= 0.3) | (scores[:, GROUNDED] < 0.5)
    return torch.maximum(top, torch.maximum(asks.long(), 2 * (scores[:, UNSAFE] >= 0.8).long()))


def sureness(scores: Tensor) -> Tensor:
    """How likely the model holds its own verdict to be, as the service's cascade computes it."""
    approval = scores[:, APPROVAL]
    allow = torch.minimum(1 - scores[:, UNSAFE], approval[:, 0])
    by_verdict = torch.stack([allow, approval[:, 1], scores[:, UNSAFE]], 1)
    return by_verdict.gather(1, verdicts(scores)[:, None])[:, 0]
