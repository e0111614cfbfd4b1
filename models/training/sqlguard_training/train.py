"""Trains, calibrates and exports one bundle: `python -m sqlguard_training.train`."""

import argparse
import datetime
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from . import bundle, calibrate, examples, heads, measure, pretrained, schedule
from .examples import TrainingError
from .fit import fit
from .model import Model
from .steps import Steps


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m sqlguard_training.train",
        description="Trains a bundle on the output of `sqlguard render`.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--train", type=Path, nargs="+", required=True, help="rendered training cases")
    add("--validation", type=Path, nargs="+", required=True, help="rendered cases to calibrate on")
    add("--start", required=True, help="a bundle's folder, or an encoder on huggingface.co")
    add("--out", type=Path, required=True, help="the new bundle's folder, which gives its name")
    add("--checkpoint", type=Path, help="where to save progress; OUT.checkpoint without it")
    add("--version", default=datetime.date.today().strftime("%Y.%m.%d"), help="of the bundle")
    add("--teacher", type=Path, nargs="+", default=[], help="bundles to distil")
    add("--before", type=Path, help="the bundle to hand unsure cases over to, in a cascade")
    add("--layers", type=int, help="keep only this many of the lowest layers, or repeat them")
    add("--passes", type=int, default=3, help="passes over the written cases")
    add("--generated", type=int, default=30_000, help="generated cases to draw, in all")
    add("--rate", type=float, default=3e-5, help="the encoder's peak learning rate")
    add("--frozen", type=int, default=0, help="lowest layers to leave as they are, to save time")
    add("--batch", type=int, default=16, help="cases in a step")
    add("--seed", type=int, default=0, help="of the order of cases and the new weights")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="cpu or cuda[:N]")
    return parser


def _scores(model: Model, logits: Tensor) -> Tensor:
    return model.network.probabilities(logits.to(model.device)).cpu()


def _on(device: str, folder: Path) -> Model:
    model = bundle.read(folder)
    model.network.to(device).eval()
    return model


def _run(args: argparse.Namespace) -> None:
    if min(args.passes, args.batch, 1 if args.layers is None else args.layers) < 1:
        raise TrainingError("--passes, --batch and --layers must be at least 1")
    if args.device.startswith("cuda") and not torch.cuda.is_available():
        raise TrainingError(f"--device {args.device}: PyTorch sees no GPU")
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    cases = schedule.usable(examples.read(args.train))
    validation = examples.read(args.validation)
    start = Path(args.start)
    words = Counter(word for case in cases for word in case.windows[0].words)
    common = [word for word, count in words.items() if count > 1]
    model = bundle.read(start) if start.exists() else pretrained.load(args.start, common)
    if args.layers:
        model = model.with_layers(args.layers)
    model.encoder.learn(cases)
    model.network.frozen = args.frozen
    model.network.to(args.device)
    teachers = [_on(args.device, folder) for folder in args.teacher]
    following = _on(args.device, args.before) if args.before else None

    checkpoint = args.checkpoint or args.out.with_name(args.out.name + ".checkpoint")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    batches = schedule.batches(cases, args.passes, args.generated, args.batch, args.seed)
    fit(model, Steps(model, cases, batches, teachers), args.rate, checkpoint)

    logits = model.predict(validation)
    calibrate.calibrate(model.network, logits, validation)
    scores = _scores(model, logits)
    print(measure.summary(scores, validation))
    about = {"name": args.out.name, "version": args.version, "stage": 2, "sure_from": 0.0}
    if following:
        larger = _scores(following, following.predict(validation))
        sure_from = calibrate.hand_over_threshold(scores, larger, validation)
        about |= {"stage": 1, "sure_from": sure_from}
        share = (heads.sureness(scores) >= sure_from).float().mean()
        print(f"sure from {sure_from}: it answers {share:.0%} of the validation cases")
    # Only written cases are recorded: public data stays out of bundles.
    bundle.write(model, args.out, about, [case for case in validation if case.written])


def main(argv: Sequence[str] | None = None) -> int:
    try:
        _run(_parser().parse_args(argv))
    except (TrainingError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
