"""Starts a model from a published encoder: an uncased BERT, or a DeBERTa-v3."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from .encoding import Encoder
from .examples import TrainingError
from .model import Model
from .network import Network, Size, to_bytes

# Uncased BERTs share one vocabulary, and the smallest publish no tokenizer.json.
BERT_TOKENIZER = "sentence-transformers/all-MiniLM-L6-v2"
REACH = 48
KEPT_PIECES = 32_000
LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def load(name: str, common_words: Collection[str]) -> Model:
    """Downloads the encoder from huggingface.co. A large vocabulary is cut to fit a bundle."""
    config = _json(name, "config.json")
    if config["model_type"] not in ("bert", "deberta-v2"):
        raise TrainingError(f"{name} is a {config['model_type']}, not a BERT or a DeBERTa-v3")
    relative = config["model_type"] != "bert"
    weights = {
        key.removeprefix("bert.").removeprefix("deberta.").replace("_proj.", "."): value.float()
        for key, value in load_file(hf_hub_download(name, "model.safetensors")).items()
    }
    tokenizer = _json(name if relative else BERT_TOKENIZER, "tokenizer.json")
    words = weights["embeddings.word_embeddings.weight"]
    if relative:
        words = words[_prune(tokenizer, common_words)]
    size = Size(
        len(words),
        config["hidden_size"],
        config["num_hidden_layers"],
        config["num_attention_heads"],
        config["intermediate_size"],
        config.get("layer_norm_eps", 1e-12),
        REACH if relative else 0,
    )
    network = Network(size)
    state = network.state_dict()
    state["words"], state["word_scales"] = to_bytes(words)
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for i in range(size.layers):
            attention = f"encoder.layer.{i}.attention.self"
            state[f"layers.{i}.project.{kind}"] = torch.cat(
                [weights[f"{attention}.{part}.{kind}"] for part in ("query", "key", "value")]
            )
            for ours, theirs in LAYER_PARTS.items():
                state[f"layers.{i}.{ours}.{kind}"] = weights[f"encoder.layer.{i}.{theirs}.{kind}"]
    if relative:
        _project_distances(weights, size, state)
    else:
        state["positions"] = weights["embeddings.position_embeddings.weight"]
        state["segments"] = weights["embeddings.token_type_embeddings.weight"]
    network.load_state_dict(state)
    return Model(size, network, Encoder(json.dumps(tokenizer, separators=(",", ":")), [], []), name)


def _json(name: str, file: str) -> Any:
    return json.loads(Path(hf_hub_download(name, file)).read_bytes())


def _prune(tokenizer: dict[str, Any], common_words: Collection[str]) -> Tensor:
    """Keeps the pieces of `common_words`, then the commonest in lower case; gives their old ids."""
    pieces = tokenizer["model"]["vocab"]
    specials = [token for token in tokenizer["added_tokens"] if token["id"] < 4]
    kept = [token["id"] for token in specials]
    needed = set(Tokenizer.from_str(json.dumps(tokenizer)).encode(" ".join(common_words)).ids)
    usable = [
        (len(bare) > 1, index not in needed, -score, index)
        for index, (piece, score) in enumerate(pieces)
        if (bare := piece.removeprefix("▁")).isascii()
        and bare == bare.lower()
        and not piece.startswith("<0x")
    ]
    kept += [index for *_, index in sorted(usable)[:KEPT_PIECES]]
    tokenizer["model"]["vocab"] = [[pieces[i][0], round(pieces[i][1], 3)] for i in kept]
    # Words arrive already folded.
    tokenizer |= {"added_tokens": specials, "normalizer": None, "post_processor": None}
    return torch.tensor(kept)


def _project_distances(weights: dict[str, Tensor], size: Size, state: dict[str, Tensor]) -> None:
    table = weights["encoder.rel_embeddings.weight"]
    middle = len(table) // 2
    near = functional.layer_norm(
        table[middle - size.reach : middle + size.reach + 1],
        [size.width],
        weights["encoder.LayerNorm.weight"],
        weights["encoder.LayerNorm.bias"],
        size.norm_epsilon,
    )
    for i in range(size.layers):
        for part in ("query", "key"):
            name = f"encoder.layer.{i}.attention.self.{part}"
            state[f"layers.{i}.distance_{part}.weight"] = functional.linear(
                near, weights[f"{name}.weight"], weights[f"{name}.bias"]
            )
