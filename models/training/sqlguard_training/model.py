"""A network together with the encoder of its input."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from tqdm import tqdm

from . import heads
from .encoding import Encoder
from .examples import Example
from .network import Network, Size

BATCH = 16


@dataclass(frozen=True)
class Model:
    size: Size
    network: Network
    encoder: Encoder
    base: str
    """The name of the pretrained encoder that it started from."""

    def logits(self, examples: Sequence[Example]) -> Tensor:
        """One row for each example: that of its most dangerous window."""
        batch = self.encoder.batch(examples)
        rows = self.network.logits(*batch.inputs(self.network.scale.device))
        danger = rows[:, heads.UNSAFE].detach().cpu()
        own = batch.owners == torch.arange(len(examples))[:, None]
        return rows[torch.where(own, danger, -torch.inf).argmax(1)]

    @torch.no_grad()
    def predict(self, examples: Sequence[Example]) -> Tensor:
        """Uncalibrated logits, on the CPU."""
        self.network.eval()
        order = sorted(range(len(examples)), key=lambda i: length(examples[i]))
        logits = torch.empty(len(examples), len(heads.OUTPUTS))
        for start in tqdm(range(0, len(order), BATCH), "scoring", leave=False, disable=None):
            chosen = order[start : start + BATCH]
            logits[chosen] = self.logits([examples[i] for i in chosen]).cpu()
        return logits


def length(example: Example) -> int:
    return max(len(window.words) for window in example.windows)
