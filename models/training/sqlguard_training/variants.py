"""Copies of examples in which some words give way to similar ones, for a teacher to score.

They teach a small model the words that no written case has.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from .examples import Example, Window
from .model import Model

# The commonest words are SQL's and the grammar's.
KEPT_WORDS = 100
NEIGHBOURS = 24
MOST_SHARE = 0.5
ROWS_AT_ONCE = 1024

Neighbours = Mapping[str, Sequence[str]]


def neighbours(model: Model, examples: Sequence[Example]) -> Neighbours:
    """For each word that may be replaced, those nearest to it in `model`'s vocabulary."""
    counts = Counter(word for example in examples for word in example.windows[0].words)
    ranked = [word for word, _ in counts.most_common() if word.isalpha()]
    offered = sorted(model.encoder.whole_words() - set(ranked[:KEPT_WORDS]))
    words = [word for word in ranked[KEPT_WORDS:] if model.encoder.pieces(word)]
    if not words or not offered:
        return {}
    table = model.network.words * model.network.word_scales
    table = table - table.mean(0)
    table[0] = 0

    def vectors(texts: Sequence[str]) -> torch.Tensor:
        ids = pad_sequence([torch.tensor(model.encoder.pieces(text)) for text in texts], True)
        return functional.normalize(table[ids.to(table.device)].sum(1))

    known = vectors(offered).t()
    most = min(NEIGHBOURS, len(offered))
    nearest = torch.cat(
        [(rows @ known).topk(most).indices for rows in vectors(words).split(ROWS_AT_ONCE)]
    )
    rows = zip(words, nearest.tolist(), strict=True)
    return {word: [offered[i] for i in row] for word, row in rows}


def varied(rng: Random, example: Example, near: Neighbours) -> Example:
    """A word is replaced wherever it stands, plural or not, so that its marks stay true."""
    share = rng.random() * MOST_SHARE
    stems: dict[str, str | None] = {}

    def swap(word: str) -> str:
        if word not in near:
            return word
        stem = word.removesuffix("s")
        if stem not in stems:
            chosen = rng.random() < share
            stems[stem] = rng.choice(near.get(stem, near[word])) if chosen else None
        new = stems[stem]
        if new is None:
            return word
        return new if stem == word or new.endswith("s") else new + "s"

    windows = [Window(list(map(swap, each.words)), each.tags) for each in example.windows]
    return replace(example, windows=windows)
