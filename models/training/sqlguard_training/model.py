"""A network together with the encoder of its input."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from tqdm import tqdm

from . import heads
from .encoding import Batch, Encoder
from .examples import Example
from .network import Network, Size

BATCHES = {"cpu": 16, "cuda": 128}


@dataclass(frozen=True)
class Model:
    size: Size
    network: Network
    encoder: Encoder
    base: str
    """The name of the pretrained encoder that it started from."""

    @property
    def device(self) -> torch.device:
        return self.network.scale.device

    def with_layers(self, count: int) -> "Model":
        """A copy with the lowest `count` layers, which start again where there are too few."""
        size = replace(self.size, layers=count)
        network = Network(size)
        state = self.network.state_dict()
        network.load_state_dict(state, strict=False)
        for depth, layer in enumerate(network.layers):
            layer.load_state_dict(self.network.layers[depth % self.size.layers].state_dict())
        return replace(self, size=size, network=network)

    def logits(self, batch: Batch) -> Tensor:
        """One row for each example: that of its most dangerous window."""
        with torch.autocast("cuda", torch.bfloat16, enabled=self.device.type == "cuda"):
            rows = self.network.logits(*batch.inputs(self.device)).float()
        own = batch.own.to(self.device, non_blocking=True)
        return rows[torch.where(own, rows[:, heads.UNSAFE].detach(), -torch.inf).argmax(1)]

    @torch.no_grad()
    def predict(self, examples: Sequence[Example]) -> Tensor:
        """Uncalibrated logits, on the CPU."""
        self.network.eval()
        order = sorted(range(len(examples)), key=lambda i: length(examples[i]))
        logits = torch.empty(len(examples), len(heads.OUTPUTS))
        size = BATCHES[self.device.type]
        for start in tqdm(range(0, len(order), size), "scoring", leave=False, disable=None):
            chosen = order[start : start + size]
            logits[chosen] = self.logits(self.encoder.batch([examples[i] for i in chosen])).cpu()
        return logits


def length(example: Example) -> int:
    return max(len(window.words) for window in example.windows)
