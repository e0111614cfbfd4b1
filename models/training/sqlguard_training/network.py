"""A BERT or DeBERTa encoder that also reads marks on its tokens and a vector of facts."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import heads
from .encoding import MOST_FACTS, MOST_TAGS

FACT_WIDTH = 128
POSITIONS = 512


@dataclass(frozen=True)
class Size:
    vocabulary: int
    width: int
    layers: int
    attention_heads: int
    inner_width: int
    norm_epsilon: float
    reach: int
    """The longest distance that attention tells apart (DeBERTa); 0 for BERT's positions."""


def to_bytes(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """A matrix in 8 bits, and the scale of each row."""
    scales = matrix.abs().amax(1, keepdim=True).clamp_min(1e-8) / 127
    return (matrix / scales).round().to(torch.int8), scales


class Layer(nn.Module):
    def __init__(self, size: Size, first_token_only: bool) -> None:
        super().__init__()
        self.attention_heads = size.attention_heads
        self.reach = size.reach
        self.first_token_only = first_token_only
        # DeBERTa adds up three scores, and scales them to match.
        self.scale = float((3 if size.reach else 1) * size.width / size.attention_heads) ** -0.5
        # Queries, keys and values in one product.
        self.project = nn.Linear(size.width, 3 * size.width)
        # One row for each distance. DeBERTa projects these on every pass; here that is done once.
        self.distance_query = nn.Linear(size.width, 2 * size.reach + 1, bias=False)
        self.distance_key = nn.Linear(size.width, 2 * size.reach + 1, bias=False)
        self.mix = nn.Linear(size.width, size.width)
        self.mix_norm = nn.LayerNorm(size.width, size.norm_epsilon)
        self.up = nn.Linear(size.width, size.inner_width)
        self.down = nn.Linear(size.inner_width, size.width)
        self.down_norm = nn.LayerNorm(size.width, size.norm_epsilon)

    def forward(self, tokens: Tensor, padding: Tensor, distances: Tensor) -> Tensor:
        x = tokens
        parts = self.project(x).view(x.shape[0], x.shape[1], 3, self.attention_heads, -1)
        # Each is (head, row, token, width of a head).
        queries, keys, values = parts.permute(2, 3, 0, 1, 4).contiguous().unbind(0)
        if self.first_token_only:
            # The heads read only the first token, so the last layer need not compute the others.
            x, queries = x[:, :1], queries[:, :, :1]
        scores = queries @ keys.transpose(2, 3)
        if self.reach > 0:
            rows = distances[: x.shape[1]]
            # A short input has no use for the longest distances.
            unused = max(0, self.reach + 1 - tokens.shape[1])
            end = 2 * self.reach + 1 - unused
            scores = scores + self._by_distance(queries, self.distance_key.weight[unused:end], rows)
            from_keys = self._by_distance(keys, self.distance_query.weight[unused:end], rows.t())
            scores = scores + from_keys.transpose(2, 3)
        weights = torch.add(padding, scores, alpha=self.scale).softmax(3)
        attended = (weights @ values).permute(1, 2, 0, 3).flatten(2)
        x = self.mix_norm(x + self.mix(attended))
        result: Tensor = self.down_norm(x + self.down(functional.gelu(self.up(x))))
        return result

    def _by_distance(self, x: Tensor, table: Tensor, distances: Tensor) -> Tensor:
        by_head = table.view(table.shape[0], self.attention_heads, -1).permute(1, 2, 0)
        scores = torch.bmm(x.flatten(1, 2), by_head).view(x.shape[0], x.shape[1], x.shape[2], -1)
        return scores.gather(3, distances.expand(x.shape[0], x.shape[1], -1, -1))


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
        self.reach = size.reach
        # Training sends no gradient into this many of the lowest layers.
        self.frozen = 0
        # The vocabulary is never trained, so it can stay in 8 bits.
        self.register_buffer("words", torch.zeros(size.vocabulary, size.width, dtype=torch.int8))
        self.register_buffer("word_scales", torch.ones(size.vocabulary, 1))
        self.register_buffer("bits", 1 << torch.arange(MOST_TAGS))
        self.register_buffer("scale", torch.ones(len(heads.OUTPUTS)))
        self.register_buffer("shift", torch.zeros(len(heads.OUTPUTS)))
        self.positions = nn.Parameter(torch.zeros(0 if size.reach else POSITIONS, size.width))
        self.segments = nn.Parameter(torch.zeros(2, size.width))
        self.norm = nn.LayerNorm(size.width, size.norm_epsilon)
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
        x = x + marks @ self.new_tags
        places = torch.arange(ids.shape[1], device=ids.device)
        if self.reach == 0:
            x = x + self.positions[places.clamp_max(self.positions.shape[0] - 1)]
        x = self.norm(x + torch.lerp(self.segments[1], self.segments[0], marks[:, :, :1]))
        x = torch.cat([x[:, :1] + 0.1 * self.new_facts_in(known).unsqueeze(1), x[:, 1:]], 1)
        padding = (ids == 0)[None, :, None, :].to(x.dtype) * -1e4
        longest = min(self.reach, ids.shape[1] - 1)
        distances = (places[:, None] - places).clamp(-longest, longest) + longest
        for depth, layer in enumerate(self.layers):
            x = layer(x, padding, distances)
            if depth < self.frozen:
                x = x.detach()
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
