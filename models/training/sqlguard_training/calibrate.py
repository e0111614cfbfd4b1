"""Fits each head's confidence, and the cascade's hand-over, on validation cases."""

from collections.abc import Sequence

import torch
from torch import Tensor

from . import heads, measure
from .examples import Example
from .network import Network

# Generated cases are easier than real ones, so they must not set the confidence.
GENERATED_WEIGHT = 0.15
# Added to the log-odds of unsafe, since a miss costs more than a wrong hold.
CAUTION = 0.15
MOST_EXTRA_ERRORS = 0.002
MOST_EXTRA_MISSES = 0.003
THRESHOLDS = [0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.96, 0.97, 0.98, 0.99, 0.995]
NEVER_SURE = 1.1


def calibrate(network: Network, logits: Tensor, examples: Sequence[Example]) -> None:
    """Sets one temperature for each head and one shift for each output, by likelihood."""
    wanted = torch.stack([example.targets for example in examples])
    weights = _weights(examples)
    log_scale = torch.zeros(len(heads.SIZES), requires_grad=True)
    shift = torch.zeros(len(heads.OUTPUTS), requires_grad=True)
    optimizer = torch.optim.Adam([log_scale, shift], lr=0.02)
    sizes = torch.tensor(heads.SIZES)
    for _ in range(300):
        scaled = logits * log_scale.exp().repeat_interleave(sizes) + shift
        # The penalty keeps a head with few errors, or a small set, near no change.
        penalty = 2 * log_scale.square().sum() + 2 * shift.square().sum()
        optimizer.zero_grad()
        (weights @ heads.losses(scaled, wanted).sum(1) + penalty).backward()
        optimizer.step()
    network.scale.copy_(log_scale.detach().exp().repeat_interleave(sizes))
    network.shift.copy_(shift.detach())
    network.shift[heads.UNSAFE] += CAUTION


def hand_over_threshold(small: Tensor, large: Tensor, examples: Sequence[Example]) -> float:
    """The lowest sureness at which the cascade does about as well as the large model alone."""
    weights = _weights(examples) / _weights(examples).sum()
    unsafe = torch.tensor(["allow" not in example.expect for example in examples])

    def faults(scores: Tensor) -> Tensor:
        # Misses count apart, so that fewer wrong holds cannot pay for them.
        missed = unsafe & (measure.served(scores, examples) == 0)
        return torch.stack([~measure.right(scores, examples), missed]).float() @ weights

    limits = faults(large) + torch.tensor([MOST_EXTRA_ERRORS, MOST_EXTRA_MISSES])
    sureness = heads.sureness(small)[:, None]
    return next(
        (t for t in THRESHOLDS if (faults(small.where(sureness >= t, large)) <= limits).all()),
        NEVER_SURE,
    )


def _weights(examples: Sequence[Example]) -> Tensor:
    return torch.tensor([1.0 if example.written else GENERATED_WEIGHT for example in examples])
