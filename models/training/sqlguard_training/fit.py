"""The training loop. Run again with the same checkpoint, it goes on where it stopped."""

import hashlib
import time
from pathlib import Path

import torch
from torch import Tensor
from torch.utils.data import DataLoader
from tqdm import tqdm

from . import heads
from .examples import TrainingError
from .model import Model
from .steps import Part, Steps

NEW_WEIGHTS_RATE = 1e-3
WARM_UP = 0.05
SAVE_EVERY_SECONDS = 60
GPU_FEEDERS = 4
# Softened scores show how near a case is to the other verdicts.
TEMPERATURE = 2.0


def fit(model: Model, steps: Steps, rate: float, checkpoint: Path) -> None:
    network = model.network
    named = list(network.named_parameters())
    peaks = [rate, min(NEW_WEIGHTS_RATE, 40 * rate)]
    optimizer = torch.optim.AdamW(
        [
            {"params": [weight for name, weight in named if name.startswith("new_") == new]}
            for new in (False, True)
        ],
        fused=True,
    )
    ids = [example.id for example in steps.examples]
    plan = repr(([each.base for each in (model, *steps.teachers)], rate, steps.batches, ids))
    run = hashlib.sha256(plan.encode()).hexdigest()
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=model.device)
        if saved["run"] != run:
            raise TrainingError(f"{checkpoint} is from other cases or settings; remove it")
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    weights = torch.tensor(heads.LOSS_WEIGHTS, device=model.device)
    network.train()
    saved_at = time.monotonic()
    # It stays on the device: reading it at each step would make a GPU wait.
    average = torch.zeros((), device=model.device)
    left = range(done, len(steps))
    on_gpu = model.device.type == "cuda"
    feeders = GPU_FEEDERS if on_gpu else 0
    loader = DataLoader(steps, None, sampler=left, num_workers=feeders, pin_memory=on_gpu)
    bar = tqdm(loader, "training", len(steps), initial=done, mininterval=2)
    for step, parts in enumerate(bar, done):
        # Seeded by step, so that a resumed run equals an unbroken one.
        torch.manual_seed(step)
        progress = (step + 0.5) / len(steps)
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        total = torch.zeros_like(average)
        for part in parts:
            loss = (_losses(model, steps, step, part) @ weights).sum() / len(steps.batches[step])
            loss.backward()
            total += loss.detach()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        average += (total - average) / min(step - done + 1, 100)
        if step % 20 == 0:
            bar.set_postfix(loss=f"{average:.3f}", refresh=False)
        if time.monotonic() - saved_at > SAVE_EVERY_SECONDS or step + 1 == len(steps):
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            partial = checkpoint.with_suffix(".partial")
            torch.save(state | {"run": run, "done": step + 1}, partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()


def _losses(model: Model, steps: Steps, step: int, part: Part) -> Tensor:
    """For each case and head, against the labels and against the step's teacher."""
    logits = model.logits(part.batch)
    losses = heads.losses(logits, part.labels.to(model.device, non_blocking=True))
    if part.for_teacher is None:
        return losses
    teacher = steps.teacher(step)
    with torch.no_grad():
        taught = teacher.network.probabilities(teacher.logits(part.for_teacher) / TEMPERATURE)
    return 0.5 * losses + TEMPERATURE * heads.losses(logits / TEMPERATURE, taught)
