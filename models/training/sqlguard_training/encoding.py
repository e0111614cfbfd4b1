"""Turns examples into tensors, as the service's Encoder does."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy
import torch
from tokenizers import Tokenizer
from torch import Tensor

from .examples import Example

PIECES_PER_WORD = 3
# The network reads bit 0 as "first segment".
FIRST_TAG = "INTENT"
MOST_TAGS = 48
MOST_FACTS = 320
RAREST_FACT = 5


class Batch(NamedTuple):
    ids: Tensor
    tags: Tensor
    facts: Tensor
    own: Tensor
    """For each example, whether each row is one of its windows."""

    def inputs(self, device: torch.device) -> list[Tensor]:
        return [each.to(device, non_blocking=True) for each in (self.ids, self.tags, self.facts)]


class Encoder:
    def __init__(self, tokenizer_json: str, tags: Sequence[str], facts: Sequence[str]) -> None:
        self.tokenizer_json = tokenizer_json
        self.tags = list(tags) or [FIRST_TAG]
        self.facts = list(facts)
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._pieces: dict[str, list[int]] = {}
        self._bits: dict[str, int] = {}

    def learn(self, examples: Sequence[Example]) -> None:
        """Gives free places to the tags and facts that are new in `examples`."""
        marks = {tags for example in examples for each in example.windows for tags in each.tags}
        self.tags += sorted({tag for tags in marks for tag in tags.split()} - set(self.tags))
        counts = Counter(fact for example in examples for fact in example.facts)
        common = [fact for fact, count in counts.most_common() if count >= RAREST_FACT]
        self.facts += [fact for fact in common if fact not in self.facts]
        del self.tags[MOST_TAGS:], self.facts[MOST_FACTS:]
        self._bits.clear()

    def pieces(self, word: str) -> list[int]:
        if word not in self._pieces:
            ids = self._tokenizer.encode(word, add_special_tokens=False).ids
            self._pieces[word] = ids[:PIECES_PER_WORD]
        return self._pieces[word]

    def whole_words(self) -> set[str]:
        """The words that have a piece to themselves."""
        bare = {piece.removeprefix("▁") for piece in self._tokenizer.get_vocab()}
        plain = (word for word in bare if word.isascii() and word.isalpha() and len(word) > 2)
        return {word for word in plain if len(self.pieces(word)) == 1}

    def batch(self, examples: Sequence[Example]) -> Batch:
        places = {fact: place for place, fact in enumerate(self.facts)}
        windows = [(i, window) for i, each in enumerate(examples) for window in each.windows]
        split = [[self.pieces(word) for word in window.words] for _, window in windows]
        shape = len(windows), max(sum(map(len, words)) for words in split)
        ids, tags = numpy.zeros(shape, numpy.int64), numpy.zeros(shape, numpy.int64)
        facts = numpy.zeros((len(windows), len(places)), numpy.float32)
        own = numpy.zeros((len(examples), len(windows)), bool)
        for row, ((owner, window), words) in enumerate(zip(windows, split, strict=True)):
            flat = [piece for word in words for piece in word]
            marks = zip(map(self._marks, window.tags), words, strict=True)
            ids[row, : len(flat)] = flat
            tags[row, : len(flat)] = [bits for bits, word in marks for _ in word]
            facts[row, [places[fact] for fact in examples[owner].facts if fact in places]] = 1
            own[owner, row] = True
        return Batch(*map(torch.from_numpy, (ids, tags, facts, own)))

    def _marks(self, tags: str) -> int:
        if tags not in self._bits:
            known = (tag for tag in tags.split() if tag in self.tags)
            self._bits[tags] = sum(1 << self.tags.index(tag) for tag in known)
        return self._bits[tags]
