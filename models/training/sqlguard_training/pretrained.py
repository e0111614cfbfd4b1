"""Starts a model from a published BERT encoder."""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from .encoding import Encoder
from .model import Model
from .network import Network, Size

# Both default encoders use this vocabulary, and the smaller one publishes no tokenizer.json.
TOKENIZER = "cross-encoder/ms-marco-MiniLM-L6-v2"
LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def load(name: str) -> Model:
    """Downloads an uncased BERT encoder from huggingface.co."""
    config = json.loads(Path(hf_hub_download(name, "config.json")).read_bytes())
    size = Size(
        config["vocab_size"],
        config["hidden_size"],
        config["num_hidden_layers"],
        config["num_attention_heads"],
        config["intermediate_size"],
    )
    published = load_file(hf_hub_download(name, "model.safetensors"))
    weights = {key.removeprefix("bert."): value for key, value in published.items()}
    words = weights["embeddings.word_embeddings.weight"]
    scales = words.abs().amax(1, keepdim=True).clamp_min(1e-8) / 127
    network = Network(size)
    state = network.state_dict() | {
        "words": (words / scales).round().to(torch.int8),
        "word_scales": scales,
        "positions": weights["embeddings.position_embeddings.weight"],
        "segments": weights["embeddings.token_type_embeddings.weight"],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for i in range(size.layers):
            for ours, theirs in LAYER_PARTS.items():
                state[f"layers.{i}.{ours}.{kind}"] = weights[f"encoder.layer.{i}.{theirs}.{kind}"]
    network.load_state_dict(state)
    tokenizer = json.loads(Path(hf_hub_download(TOKENIZER, "tokenizer.json")).read_bytes())
    return Model(size, network, Encoder(json.dumps(tokenizer, separators=(",", ":")), [], []), name)
