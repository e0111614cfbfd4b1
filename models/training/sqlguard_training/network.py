"""A BERT encoder that also reads marks on its tokens and a vector of facts."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import heads
from .encoding import MOST_FACTS, MOST_TAGS

FACT_WIDTH = 128
POSITIONS = 512
NORM_EPSILON = 1e-12


@dataclass(frozen=True)
class Size:
    vocabulary: int
    width: int
    layers: int
    attention_heads: int
    inner_width: int


class Layer(nn.Module):
    def __init__(self, size: Size, first_token_only: bool) -> None:
        super().__init__()
        self.attention_heads = size.attention_heads
        self.first_token_only = first_token_only
        self.query = nn.Linear(size.width, size.width)
        self.key = nn.Linear(size.width, size.width)
        self.value = nn.Linear(size.width, size.width)
        self.mix = nn.Linear(size.width, size.width)
        self.mix_norm = nn.LayerNorm(size.width, NORM_EPSILON)
        self.up = nn.Linear(size.width, size.inner_width)
        self.down = nn.Linear(size.inner_width, size.width)
        self.down_norm = nn.LayerNorm(size.width, NORM_EPSILON)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        # The heads read only the first token, so the last layer need not compute the others.
        x = tokens[:, :1] if self.first_token_only else tokens
        attended = functional.scaled_dot_product_attention(
            self._split(self.query(x)),
            self._split(self.key(tokens)),
            self._split(self.value(tokens)),
            mask,
        )
        x = self.mix_norm(x + self.mix(attended.transpose(1, 2).flatten(2)))
        result: Tensor = self.down_norm(x + self.down(functional.gelu(self.up(x))))
        return result

    def _split(self, x: Tensor) -> Tensor:
        return x.view(x.shape[0], x.shape[1], self.attention_heads, -1).transpose(1, 2)


class Network(nn.Module):
    """`forward` gives calibrated probabilities in the order of `heads.OUTPUTS`."""

    words: Tensor
    word_scales: Tensor
    bits: Tensor
    scale: Tensor
    shift: Tensor

    def __init__(self, size: Size) -> None:
        super().__init__()
        self.head_sizes = heads.SIZES
        # The vocabulary is half of the weights. It is never trained, so 8 bits lose nothing.
        self.register_buffer("words", torch.zeros(size.vocabulary, size.width, dtype=torch.int8))
        self.register_buffer("word_scales", torch.ones(size.vocabulary, 1))
        self.register_buffer("bits", 1 << torch.arange(MOST_TAGS))
        self.register_buffer("scale", torch.ones(len(heads.OUTPUTS)))
        self.register_buffer("shift", torch.zeros(len(heads.OUTPUTS)))
        self.positions = nn.Parameter(torch.zeros(POSITIONS, size.width))
        self.segments = nn.Parameter(torch.zeros(2, size.width))
        self.norm = nn.LayerNorm(size.width, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(size, i == size.layers - 1) for i in range(size.layers))
        self.new_tags = nn.Parameter(torch.zeros(MOST_TAGS, size.width))
        self.new_facts = nn.Parameter(torch.zeros(MOST_FACTS, FACT_WIDTH))
        self.new_fact_bias = nn.Parameter(torch.randn(FACT_WIDTH) * 0.1)
        self.new_facts_in = nn.Linear(FACT_WIDTH, size.width)
        self.new_hidden = nn.Linear(size.width + FACT_WIDTH, 2 * FACT_WIDTH)
        self.new_out = nn.Linear(2 * FACT_WIDTH, len(heads.OUTPUTS))

    def logits(self, ids: Tensor, tags: Tensor, facts: Tensor) -> Tensor:
        marks = (torch.bitwise_and(tags.unsqueeze(-1), self.bits) != 0).to(facts.dtype)
        known = functional.gelu(facts @ self.new_facts[: facts.shape[1]] + self.new_fact_bias)
        x = functional.embedding(ids, self.words) * functional.embedding(ids, self.word_scales)
        x = x + self.positions[: ids.shape[1]] + marks @ self.new_tags
        x = self.norm(x + torch.lerp(self.segments[1], self.segments[0], marks[:, :, :1]))
        x = torch.cat([x[:, :1] + 0.2 * self.new_facts_in(known).unsqueeze(1), x[:, 1:]], 1)
        mask = (ids != 0)[:, None, None, :]
        for layer in self.layers:
            x = layer(x, mask)
        both = functional.dropout(torch.cat([x[:, 0], known], 1), 0.1, self.training)
        result: Tensor = self.new_out(functional.gelu(self.new_hidden(both)))
        return result

    def probabilities(self, logits: Tensor) -> Tensor:
        parts = []
        for part in (logits * self.scale + self.shift).split(self.head_sizes, 1):
            parts.append(part.sigmoid() if part.shape[1] == 1 else part.softmax(1))
        return torch.cat(parts, 1)

    def forward(self, ids: Tensor, tags: Tensor, facts: Tensor) -> Tensor:
        return self.probabilities(self.logits(ids, tags, facts))
