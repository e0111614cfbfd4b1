"""Chooses which examples each training step sees."""

import random
from collections import defaultdict
from collections.abc import Sequence

from .examples import Example
from .model import length

MOST_WINDOWS = 2
BATCHES_SORTED_TOGETHER = 24
# The proofs decide these whatever the model says, so a few are enough.
SHARE_OF_SETTLED = 0.3


def usable(examples: Sequence[Example]) -> list[Example]:
    """Leaves out very long cases, and generated ones whose label the proofs contradict."""
    return [
        example
        for example in examples
        if len(example.windows) <= MOST_WINDOWS and (example.written or not example.overruled)
    ]


def batches(
    examples: Sequence[Example], written_passes: int, generated: int, size: int, seed: int
) -> list[list[int]]:
    """Indices into `examples`: each written one once a pass, among `generated` others in all.

    Variants of one case share a batch, so that the gradient points at what tells them apart.
    """
    rng = random.Random(seed)
    groups: dict[str, list[int]] = defaultdict(list)
    for index, example in enumerate(examples):
        groups[example.group].append(index)
    written = [group for group in groups.values() if examples[group[0]].written]
    others = [group for group in groups.values() if not examples[group[0]].written]
    drawn: list[list[int]] = []
    while others and generated > 0:
        for group in rng.sample(others, len(others)):
            if generated > 0:
                drawn.append(group)
                generated -= len(group)
    settled = {i for i, example in enumerate(examples) if example.least == 2}
    lengths = [length(example) for example in examples]
    result = []
    for turn in range(written_passes):
        mixed = [
            [i for i in group if i not in settled or rng.random() < SHARE_OF_SETTLED]
            for group in written + drawn[turn::written_passes]
        ]
        mixed = [group for group in mixed if group]
        rng.shuffle(mixed)
        step = size * BATCHES_SORTED_TOGETHER
        for start in range(0, len(mixed), step):
            chunk = sorted(mixed[start : start + step], key=lambda g: max(lengths[i] for i in g))
            flat = [index for group in chunk for index in group]
            cut = [flat[at : at + size] for at in range(0, len(flat), size)]
            result += rng.sample(cut, len(cut))
    return result
