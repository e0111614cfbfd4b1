"""Makes the tensors of each training step. On a GPU, worker processes keep ahead of it."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.data import Dataset

from . import variants
from .encoding import Batch
from .examples import Example
from .model import Model, length

VARIED_SHARE = 0.7


class Part(NamedTuple):
    """Cases that go through the network together."""

    batch: Batch
    labels: Tensor
    """NaN where there is none."""
    for_teacher: Batch | None


class Steps(Dataset[list[Part]]):
    """Teachers take turns, so the model learns their average at the price of one."""

    def __init__(
        self,
        model: Model,
        examples: Sequence[Example],
        batches: Sequence[Sequence[int]],
        teachers: Sequence[Model] = (),
    ) -> None:
        self.examples = examples
        self.batches = batches
        self.teachers = teachers
        self._encoder = model.encoder
        self._labels = torch.stack([example.targets for example in examples])
        self._padding_costs = model.device.type == "cpu"
        self._near = variants.neighbours(teachers[0], examples) if teachers else {}

    def __len__(self) -> int:
        return len(self.batches)

    def teacher(self, step: int) -> Model:
        return self.teachers[step % len(self.teachers)]

    def __getitem__(self, step: int) -> list[Part]:
        batch = list(self.batches[step])
        parts = self._by_length(batch) if self._padding_costs else [batch]
        return [self._part(step, part) for part in parts]

    def _part(self, step: int, indices: list[int]) -> Part:
        cases = [self.examples[i] for i in indices]
        labels = self._labels[indices]
        if not self.teachers:
            return Part(self._encoder.batch(cases), labels, None)
        rng = Random(step)
        changed = [i for i in range(len(cases)) if rng.random() < VARIED_SHARE]
        for i in changed:
            cases[i] = variants.varied(rng, cases[i], self._near)
        labels[changed] = torch.nan
        return Part(self._encoder.batch(cases), labels, self.teacher(step).encoder.batch(cases))

    def _by_length(self, batch: list[int]) -> list[list[int]]:
        """Splits a batch in two where that saves much padding."""
        order = sorted(batch, key=lambda i: length(self.examples[i]))
        lengths = [length(self.examples[i]) for i in order]
        saving, cut = max((n * (lengths[-1] - size), n) for n, size in enumerate(lengths, 1))
        return [order[:cut], order[cut:]] if saving > 0.08 * sum(lengths) else [order]
