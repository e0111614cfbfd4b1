"""Writes and reads model bundles."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from . import heads, packed
from .encoding import PIECES_PER_WORD, Encoder
from .examples import INPUT_VERSION, Example, TrainingError
from .model import Model
from .network import Network, Size

FORMAT_VERSION = 2
RECORDED = 12


def write(model: Model, folder: Path, about: dict[str, Any], samples: Sequence[Example]) -> None:
    """Exports to `folder`, and records the scores of some `samples` for the service's tests."""
    folder.mkdir(parents=True, exist_ok=True)
    packed.script(model.network).save(str(folder / "model.pt"))
    (folder / "tokenizer.json").write_bytes(model.encoder.tokenizer_json.encode())
    manifest = {
        "format_version": FORMAT_VERSION,
        "input_version": INPUT_VERSION,
        **about,
        "base": model.base,
        "size": asdict(model.size),
        "sha256": {
            name: hashlib.sha256((folder / name).read_bytes()).hexdigest()
            for name in ("model.pt", "tokenizer.json")
        },
        "pieces_per_word": PIECES_PER_WORD,
        "outputs": heads.OUTPUTS,
        "tags": model.encoder.tags,
        "facts": model.encoder.facts,
    }
    (folder / "bundle.json").write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    network = load(folder)
    with (folder / "recorded.jsonl").open("w", encoding="utf-8") as out:
        for sample in samples[:: max(1, len(samples) // RECORDED)][:RECORDED]:
            scores = network(*model.encoder.batch([sample]).inputs(torch.device("cpu")))
            row = asdict(sample.windows[0]) | {"facts": sample.facts, "scores": scores[0].tolist()}
            out.write(json.dumps(row) + "\n")


def load(folder: Path, precision: str = "fp32") -> Any:
    """The bundle's module on the CPU, as the service runs it."""
    module = torch.jit.load(str(folder / "model.pt"), map_location="cpu")
    module.prepare(precision)
    return module


def read(folder: Path) -> Model:
    manifest = json.loads((folder / "bundle.json").read_bytes())
    if (manifest["format_version"], manifest["input_version"]) != (FORMAT_VERSION, INPUT_VERSION):
        raise TrainingError(f"{folder} has a format or input version that this code cannot read")
    size = Size(**manifest["size"])
    network = Network(size)
    stored = load(folder)
    state = {}
    for name in network.state_dict():
        value = stored
        for part in name.split("."):
            value = getattr(value, part)
        state[name] = value
    network.load_state_dict(state)
    tokenizer = (folder / "tokenizer.json").read_text(encoding="utf-8")
    encoder = Encoder(tokenizer, manifest["tags"], manifest["facts"])
    return Model(size, network, encoder, manifest["base"])
