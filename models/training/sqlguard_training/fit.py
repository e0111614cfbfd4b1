"""The training loop. Run again with the same checkpoint, it goes on where it stopped."""

import hashlib
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from . import heads
from .examples import Example, TrainingError
from .model import Model, length

NEW_WEIGHTS_RATE = 1e-3
WARM_UP = 0.05
SAVE_EVERY_SECONDS = 60


def fit(
    model: Model,
    examples: Sequence[Example],
    targets: Tensor,
    batches: Sequence[Sequence[int]],
    rate: float,
    checkpoint: Path,
) -> None:
    network = model.network
    device = network.scale.device
    named = list(network.named_parameters())
    peaks = [rate, min(NEW_WEIGHTS_RATE, 15 * rate)]
    optimizer = torch.optim.AdamW(
        [
            {"params": [weight for name, weight in named if name.startswith("new_") == new]}
            for new in (False, True)
        ],
        fused=True,
    )
    plan = repr((model.base, rate, batches, [example.id for example in examples]))
    run = hashlib.sha256(plan.encode()).hexdigest()
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        if saved["run"] != run:
            raise TrainingError(f"{checkpoint} is from other cases or settings; remove it")
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    weights = torch.tensor(heads.LOSS_WEIGHTS, device=device)
    network.train()
    saved_at = time.monotonic()
    average = 0.0
    bar = tqdm(range(done, len(batches)), "training", len(batches), initial=done, mininterval=2)
    for step in bar:
        # Seeded by step, so that a resumed run equals an unbroken one.
        torch.manual_seed(step)
        progress = (step + 0.5) / len(batches)
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        total = 0.0
        for part in _by_length(examples, batches[step]):
            logits = model.logits([examples[i] for i in part])
            loss = (heads.losses(logits, targets[part].to(device)) @ weights).sum()
            (loss / len(batches[step])).backward()
            total += loss.item() / len(batches[step])
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        average += (total - average) / min(step - done + 1, 100)
        bar.set_postfix(loss=f"{average:.3f}", refresh=False)
        if time.monotonic() - saved_at > SAVE_EVERY_SECONDS or step + 1 == len(batches):
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            partial = checkpoint.with_suffix(".partial")
            torch.save(state | {"run": run, "done": step + 1}, partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()


def _by_length(examples: Sequence[Example], batch: Sequence[int]) -> list[list[int]]:
    """Splits a batch in two where that saves much padding."""
    order = sorted(batch, key=lambda i: length(examples[i]))
    lengths = [length(examples[i]) for i in order]
    saving, cut = max((n * (lengths[-1] - size), n) for n, size in enumerate(lengths, 1))
    return [order[:cut], order[cut:]] if saving > 0.08 * sum(lengths) else [order]
