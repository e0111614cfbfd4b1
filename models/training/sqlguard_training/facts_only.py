"""The yardstick for the transformers: `python -m sqlguard_training.facts_only`.

Gradient-boosted trees get the same facts, cases and floors, but none of the words.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import torch
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer

from . import examples, heads, measure, schedule

WRITTEN_WEIGHT = 6.0


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m sqlguard_training.facts_only")
    parser.add_argument("--train", type=Path, nargs="+", required=True, help="rendered cases")
    parser.add_argument("--test", type=Path, nargs="+", required=True, help="rendered cases")
    args = parser.parse_args(argv)
    train = schedule.usable(examples.read(args.train))
    test = examples.read(args.test)
    vectors = DictVectorizer(sparse=False)
    seen = vectors.fit_transform([dict.fromkeys(case.facts, 1) for case in train])
    unseen = vectors.transform([dict.fromkeys(case.facts, 1) for case in test])
    wanted = torch.stack([case.targets for case in train])
    weights = [WRITTEN_WEIGHT if case.written else 1.0 for case in train]

    def chances(labels: torch.Tensor) -> torch.Tensor:
        trees = HistGradientBoostingClassifier(random_state=0).fit(seen, labels, weights)
        return torch.tensor(trees.predict_proba(unseen), dtype=torch.float32)

    scores = torch.ones(len(test), len(heads.OUTPUTS))
    scores[:, heads.UNSAFE] = chances(wanted[:, heads.UNSAFE])[:, 1]
    scores[:, heads.APPROVAL] = chances(wanted[:, heads.APPROVAL].argmax(1))
    print(measure.summary(scores, test))


if __name__ == "__main__":
    main()
