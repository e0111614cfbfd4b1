"""Trains, calibrates and exports one bundle: `python -m sqlguard_training.train`."""

import argparse
import datetime
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from . import bundle, calibrate, examples, heads, measure, pretrained, schedule
from .examples import Example, TrainingError
from .fit import fit
from .model import Model

TEACHER_SHARE = 0.5
PLAINLY_SURE = 0.93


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
    add("--teacher", type=Path, help="a bundle to distil, and to hand unsure cases over to")
    add("--taught", type=int, default=20_000, help="how many cases the teacher scores")
    add(
        "--behind",
        type=Path,
        help="a small bundle; the cases that it is sure of are mostly skipped",
    )
    add("--passes", type=int, default=3, help="passes over the written cases")
    add("--generated", type=int, default=30_000, help="generated cases to draw, in all")
    add("--rate", type=float, default=3e-5, help="the encoder's peak learning rate")
    add("--frozen", type=int, default=0, help="lowest layers to leave as they are, to save time")
    add("--batch", type=int, default=16, help="cases in a step")
    add("--seed", type=int, default=0, help="of the order of cases and the new weights")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="cpu or cuda[:N]")
    return parser


def _scores(model: Model, logits: Tensor) -> Tensor:
    return model.network.probabilities(logits.to(model.network.scale.device)).cpu()


def _blend(targets: Tensor, teacher: Model, cases: Sequence[Example], count: int) -> None:
    """Moves the targets of `count` cases, the written ones first, toward the teacher's scores."""
    order = random.Random(0).sample(range(len(cases)), len(cases))
    chosen = sorted(order, key=lambda i: not cases[i].written)[:count]
    taught = _scores(teacher, teacher.predict([cases[i] for i in chosen]))
    labelled = torch.where(targets[chosen].isnan(), taught, targets[chosen])
    targets[chosen] = torch.lerp(labelled, taught, TEACHER_SHARE)


def _answered(first: Model, cases: Sequence[Example]) -> list[int]:
    sure = heads.sureness(_scores(first, first.predict(cases))) >= PLAINLY_SURE
    return [index for index in range(len(cases)) if sure[index]]


def _run(args: argparse.Namespace) -> None:
    if min(args.passes, args.batch) < 1:
        raise TrainingError("--passes and --batch must be at least 1")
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
    model.encoder.learn(cases)
    model.network.frozen = args.frozen
    model.network.to(args.device)
    targets = torch.stack([case.targets for case in cases])
    teacher = bundle.read(args.teacher) if args.teacher else None
    if teacher:
        teacher.network.to(args.device)
        _blend(targets, teacher, cases, args.taught)

    checkpoint = args.checkpoint or args.out.with_name(args.out.name + ".checkpoint")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    answered = _answered(bundle.read(args.behind), cases) if args.behind else []
    batches = schedule.batches(cases, args.passes, args.generated, args.batch, args.seed, answered)
    fit(model, cases, targets, batches, args.rate, checkpoint)

    logits = model.predict(validation)
    calibrate.calibrate(model.network, logits, validation)
    scores = _scores(model, logits)
    print(measure.summary(scores, validation))
    about = {"name": args.out.name, "version": args.version, "stage": 2, "sure_from": 0.0}
    if teacher:
        larger = _scores(teacher, teacher.predict(validation))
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
