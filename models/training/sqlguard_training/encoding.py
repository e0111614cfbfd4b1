"""Turns examples into tensors, as the service's Encoder does."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .examples import Example, Window

PIECES_PER_WORD = 3
# The network reads bit 0 as "first segment".
FIRST_TAG = "INTENT"
MOST_TAGS = 48
MOST_FACTS = 320
RAREST_FACT = 5


@dataclass(frozen=True)
class Batch:
    ids: Tensor
    tags: Tensor
    facts: Tensor
    owners: Tensor
    """For each row, the index of the example that it is a window of."""

    def inputs(self, device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
        return self.ids.to(device), self.tags.to(device), self.facts.to(device)


class Encoder:
    def __init__(self, tokenizer_json: str, tags: Sequence[str], facts: Sequence[str]) -> None:
        self.tokenizer_json = tokenizer_json
        self.tags = list(tags) or [FIRST_TAG]
        self.facts = list(facts)
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._pieces: dict[str, list[int]] = {}

    def learn(self, examples: Sequence[Example]) -> None:
        """Gives free places to the tags and facts that are new in `examples`."""
        marks = {tags for example in examples for each in example.windows for tags in each.tags}
        self.tags += sorted({tag for tags in marks for tag in tags.split()} - set(self.tags))
        counts = Counter(fact for example in examples for fact in example.facts)
        common = [fact for fact, count in counts.most_common() if count >= RAREST_FACT]
        self.facts += [fact for fact in common if fact not in self.facts]
        del self.tags[MOST_TAGS:], self.facts[MOST_FACTS:]

    def fact_vectors(self, examples: Sequence[Example]) -> Tensor:
        places = {fact: place for place, fact in enumerate(self.facts)}
        vectors = torch.zeros(len(examples), len(self.facts))
        for row, example in enumerate(examples):
            vectors[row, [places[fact] for fact in example.facts if fact in places]] = 1
        return vectors

    def batch(self, examples: Sequence[Example]) -> Batch:
        rows = [self._row(window) for example in examples for window in example.windows]
        owners = torch.tensor([i for i, each in enumerate(examples) for _ in each.windows])
        padded = pad_sequence(rows, batch_first=True)
        return Batch(padded[:, :, 0], padded[:, :, 1], self.fact_vectors(examples)[owners], owners)

    def _row(self, window: Window) -> Tensor:
        tokens = []
        for word, tags in zip(window.words, window.tags, strict=True):
            if word not in self._pieces:
                ids = self._tokenizer.encode(word, add_special_tokens=False).ids
                self._pieces[word] = ids[:PIECES_PER_WORD]
            bits = sum(1 << self.tags.index(tag) for tag in tags.split() if tag in self.tags)
            tokens += [(piece, bits) for piece in self._pieces[word]]
        return torch.tensor(tokens)
