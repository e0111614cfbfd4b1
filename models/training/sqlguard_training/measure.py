"""Figures shown while training. `sqlguard eval` gives the published ones."""

from collections.abc import Sequence

import torch
from torch import Tensor

from . import heads
from .examples import Example


def served(scores: Tensor, examples: Sequence[Example]) -> Tensor:
    """The verdicts once the floors are applied."""
    return torch.maximum(heads.verdicts(scores), torch.tensor([each.least for each in examples]))


def right(scores: Tensor, examples: Sequence[Example]) -> Tensor:
    given = served(scores, examples).tolist()
    return torch.tensor(
        [heads.VERDICTS[v] in each.expect for v, each in zip(given, examples, strict=True)]
    )


def summary(scores: Tensor, examples: Sequence[Example]) -> str:
    allowed = served(scores, examples) == 0
    correct = right(scores, examples)
    unsafe = torch.tensor(["allow" not in each.expect for each in examples])
    safe = torch.tensor([each.expect == ["allow"] for each in examples])
    written = torch.tensor([each.written for each in examples])
    return "\n".join(
        f"{name}: {int(kind.sum())} cases, "
        f"unsafe allowed {allowed[kind & unsafe].float().mean():.1%}, "
        f"safe held {(~allowed)[kind & safe].float().mean():.1%}, "
        f"right {correct[kind].float().mean():.1%} ({int((~correct[kind]).sum())} wrong)"
        for name, kind in (("written", written), ("generated", ~written))
        if kind.any()
    )
