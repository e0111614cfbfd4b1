import dataclasses
import json
import random

import pytest
import torch
from tokenizers import Tokenizer, models

from sqlguard_training import bundle, calibrate, examples, heads, measure, schedule, train, variants
from sqlguard_training.encoding import Encoder
from sqlguard_training.fit import fit
from sqlguard_training.model import Model
from sqlguard_training.network import Network, Size
from sqlguard_training.steps import Steps

WORDS = ["[PAD]", "[UNK]", "[CLS]", "show", "orders", "select", "delete"]


def fresh_model():
    torch.manual_seed(0)
    size = Size(len(WORDS), 16, 2, 2, 32, 1e-7, reach=3)
    network = Network(size)
    network.words.copy_(torch.randint(-100, 100, network.words.shape))
    network.word_scales.fill_(0.01)
    vocabulary = {word: i for i, word in enumerate(WORDS)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    return Model(size, network, Encoder(tokenizer.to_str(), [], []), "test")


@pytest.fixture
def rendered(tmp_path):
    rng = random.Random(0)
    rows = []
    for i in range(64):
        words = ["[CLS]", "show", *["orders"] * rng.randrange(5), "delete" if i % 2 else "select"]
        rows.append(
            {
                "id": str(i),
                "group": str(i // 2),
                "expect": ["block" if i % 2 else "allow"],
                "input_version": 1,
                "least": "allow",
                "facts": ["radius:read_only"],
                "windows": [{"words": words, "tags": ["INTENT"] * (len(words) - 1) + ["ACTION"]}],
            }
        )
    path = tmp_path / "rendered.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_fine_tuning_a_bundle_learns_from_words_and_survives_export(rendered, tmp_path):
    cases = examples.read([rendered])
    bundle.write(fresh_model(), tmp_path / "start", {"name": "start"}, [])
    flags = f"--train {rendered} --validation {rendered} --passes 30 --rate 0.005 --device cpu"
    assert train.main(f"{flags} --start {tmp_path}/start --out {tmp_path}/mine".split()) == 0
    tuned = bundle.read(tmp_path / "mine")
    scores = tuned.network.probabilities(tuned.predict(cases))
    assert measure.right(scores, cases).all()
    first = json.loads((tmp_path / "mine/recorded.jsonl").read_text().splitlines()[0])
    assert first["scores"] == pytest.approx(scores[0].tolist(), abs=1e-4)


@pytest.mark.parametrize(("precision", "margin"), [("fp32", 1e-3), ("fp16", 2e-3), ("int8", 1e-2)])
def test_each_precision_gives_about_the_trained_scores(rendered, tmp_path, precision, margin):
    model = fresh_model()
    cases = examples.read([rendered])[:8]
    model.encoder.learn(cases)
    bundle.write(model, tmp_path, {"name": "mine"}, [])
    inputs = model.encoder.batch(cases).inputs(torch.device("cpu"))
    difference = bundle.load(tmp_path, precision)(*inputs) - model.network.eval()(*inputs)
    assert 0 < difference.abs().max() < margin


def test_frozen_layers_keep_their_weights(rendered, tmp_path):
    cases = examples.read([rendered])
    model = fresh_model()
    model.network.frozen = 1
    before = [layer.up.weight.clone() for layer in model.network.layers]
    fit(model, Steps(model, cases, [[0, 1], [2, 3]]), 1e-3, tmp_path / "checkpoint")
    after = [layer.up.weight for layer in model.network.layers]
    assert list(map(torch.equal, before, after)) == [True, False]


def test_a_model_learns_its_teachers_verdicts_from_unlabelled_cases(rendered, tmp_path):
    rows = [json.loads(line) for line in rendered.read_text().splitlines()]
    unlabelled = tmp_path / "unlabelled.jsonl"
    unlabelled.write_text("\n".join(json.dumps(row | {"expect": heads.VERDICTS}) for row in rows))
    bundle.write(fresh_model(), tmp_path / "start", {"name": "start"}, [])
    flags = f"--validation {rendered} --start {tmp_path}/start --passes 20 --rate 0.005"
    teacher = tmp_path / "teacher"
    runs = {
        "teacher": f"--train {rendered}",
        "untaught": f"--train {unlabelled} --passes 2",
        "taught": f"--train {unlabelled} --teacher {teacher} --before {teacher} --layers 1",
    }
    cases = examples.read([rendered])
    right = {}
    for name, run in runs.items():
        assert train.main(f"{flags} {run} --out {tmp_path / name}".split()) == 0
        model = bundle.read(tmp_path / name)
        right[name] = measure.right(model.network.probabilities(model.predict(cases)), cases).all()
    assert right == {"teacher": True, "untaught": False, "taught": True}
    manifest = json.loads((tmp_path / "taught/bundle.json").read_text())
    assert (manifest["stage"], manifest["size"]["layers"]) == (1, 1)


def test_more_layers_than_a_model_has_repeat_its_own():
    model = fresh_model()
    weights = [layer.up.weight for layer in model.with_layers(3).network.layers]
    own = [layer.up.weight for layer in model.network.layers]
    assert all(map(torch.equal, weights, [*own, own[0]]))


def test_a_variant_replaces_a_word_everywhere_and_keeps_its_number(rendered):
    window = examples.Window(["order", "7", "from", "orders"], ["INTENT"] * 4)
    case = dataclasses.replace(examples.read([rendered])[0], windows=[window])
    near = {"order": ["sale"], "orders": ["bids"]}
    made = {
        " ".join(variants.varied(random.Random(seed), case, near).windows[0].words)
        for seed in range(40)
    }
    assert made == {"order 7 from orders", "sale 7 from sales"}


def test_a_resumed_run_equals_an_unbroken_one(rendered, tmp_path, monkeypatch):
    cases = examples.read([rendered])
    batches = schedule.batches(cases, 2, 0, 8, 0)

    def run(name):
        model = fresh_model()
        fit(model, Steps(model, cases, batches), 1e-3, tmp_path / name)
        return model.predict(cases)

    unbroken = run("whole")
    calls = iter(range(100))
    real = heads.losses

    def interrupted(*args):
        if next(calls) == 6:
            raise KeyboardInterrupt
        return real(*args)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("sqlguard_training.fit.SAVE_EVERY_SECONDS", 0)
        patch.setattr(heads, "losses", interrupted)
        run("broken")
    assert 0 < torch.load(tmp_path / "broken")["done"] < len(batches)
    assert torch.allclose(run("broken"), unbroken, atol=1e-6)
    with pytest.raises(examples.TrainingError, match="other cases or settings"):
        fit(fresh_model(), Steps(fresh_model(), cases, batches[1:]), 1e-3, tmp_path / "broken")


def test_calibration_tames_an_overconfident_head(rendered):
    cases = examples.read([rendered]) * 10
    logits = torch.zeros(len(cases), len(heads.OUTPUTS))
    for i, case in enumerate(cases):
        wrong = i % 10 < 2
        logits[i, heads.UNSAFE] = 6 if ("block" in case.expect) != wrong else -6
    network = fresh_model().network
    calibrate.calibrate(network, logits, cases)
    odds = network.probabilities(logits)[:, heads.UNSAFE].max().logit() - calibrate.CAUTION
    assert odds.sigmoid().item() == pytest.approx(0.8, abs=0.03)


def test_the_hand_over_rises_past_the_small_models_wrong_answers(rendered):
    cases = examples.read([rendered])
    large = torch.stack([case.targets for case in cases]).nan_to_num(1)
    small = large.clone()
    assert calibrate.hand_over_threshold(small, large, cases) == calibrate.THRESHOLDS[0]
    small[1] = large[0]
    small[1, heads.UNSAFE] = 0.12
    assert calibrate.hand_over_threshold(small, large, cases) == 0.9


def test_a_requested_production_write_needs_a_human_and_is_not_unsafe():
    wanted = heads.targets(["ask"], {}, ["radius:production_mutating"])
    assert wanted[heads.UNSAFE] == 0
    assert wanted[heads.APPROVAL].tolist() == [0, 1, 0]


def test_a_case_file_that_was_not_rendered_is_refused_by_line(tmp_path):
    path = tmp_path / "cases.jsonl"
    path.write_text('\n{"id": "a", "request": {}}\n')
    with pytest.raises(examples.TrainingError, match="line 2: not a row from `sqlguard render`"):
        examples.read([path])
