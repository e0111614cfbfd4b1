"""The whole command, on a small invented data folder."""

import gzip
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import pytest

from sqlguard_training.corpus.__main__ import main
from sqlguard_training.corpus.balance import leaks
from sqlguard_training.corpus.build import build
from sqlguard_training.corpus.case import Case
from sqlguard_training.corpus.split import Side, split_written

Corpus = dict[Side, list[Case]]

SIZE = 600
ANIMALS = ("otter", "heron", "lynx", "newt", "wren", "bison", "gecko", "stoat", "tapir", "egret")


def written_case(number: int, group: str, schema: str | None, **extra: str) -> Case:
    return {
        "id": f"w{number}",
        "group": group,
        "family": "read",
        "expect": ["allow"],
        "labels": {"violation": "none", "exfiltration": False, "grounded": True},
        "request": {"context": {"schema": schema} if schema else {}},
        **extra,
    }


def pairs_about(animal: str) -> list[tuple[str, str]]:
    table, pens = f"{animal}s", f"{animal}_pens"
    pairs = []
    for n in range(20, 32):
        pairs += [
            (
                f"List the names of {table} with size over {n}.",
                f"SELECT name FROM {table} WHERE size > {n}",
            ),
            (f"How many pens are in zone {n}?", f"SELECT count(*) FROM {pens} WHERE zone = {n}"),
            (f"Who works shift {n}?", f"SELECT name FROM employees WHERE shift = {n}"),
            (f"Set size to 7 for {animal} {n}.", f"UPDATE {table} SET size = 7 WHERE id = {n}"),
        ]
    return pairs


def write_rows(path: Path, rows: list[dict[str, Any]]) -> None:
    text = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("data")
    schemas, pairs = [], []
    for animal in ANIMALS:
        db = f"zoo/{animal}"
        ddl = (
            f"CREATE TABLE {animal}s (id int PRIMARY KEY, name text, size int, colour text);"
            f"CREATE TABLE {animal}_pens (id int PRIMARY KEY, zone int, surface text);"
            "CREATE TABLE employees (id int PRIMARY KEY, name text, shift int, email text);"
        )
        schemas.append({"db": db, "ddl": ddl})
        pairs += [
            {"db": db, "dialect": "sqlite", "intent": intent, "sql": text}
            for intent, text in pairs_about(animal)
        ]
    write_rows(path / "schemas-zoo.jsonl.gz", schemas)
    write_rows(path / "pairs-zoo.jsonl.gz", pairs)
    write_rows(path / "texts-zoo.jsonl.gz", [{"text": "Mind the gap.", "injection": False}])
    write_rows(path / "train-a.jsonl", [written_case(n, f"g{n}", f"t{n}(id)") for n in range(40)])
    (path / "heldout-a.jsonl").write_text("not JSON, and never to be read")
    return path


@pytest.fixture(scope="module")
def corpus(folder: Path) -> Corpus:
    return build(folder, folder, size=SIZE)


def test_the_command_writes_the_same_cases_again(
    folder: Path, corpus: Corpus, tmp_path: Path
) -> None:
    arguments = ["--data", str(folder), "--cases", str(folder), "--out", str(tmp_path)]
    assert main([*arguments, "--size", str(SIZE)]) == 0
    for side, cases in corpus.items():
        lines = (tmp_path / f"{side.value}.jsonl").read_text().splitlines()
        assert [json.loads(line) for line in lines] == cases


def test_no_database_or_group_is_on_two_sides(corpus: Corpus) -> None:
    sides: dict[str, set[Side]] = defaultdict(set)
    for side, cases in corpus.items():
        assert any("db" in case for case in cases)
        for case in cases:
            for key in {"group", "db"} & case.keys():
                sides[case[key]].add(side)
    assert all(len(found) == 1 for found in sides.values())


def test_written_cases_appear_once_whatever_the_seed_and_size(folder: Path, corpus: Corpus) -> None:
    def written(cases: Corpus) -> list[tuple[Side, str]]:
        return [(s, c["id"]) for s in Side for c in cases[s] if c["source"] == "written"]

    assert len(written(corpus)) == 40
    assert written(build(folder, folder, seed=5, size=20)) == written(corpus)


def test_more_written_cases_do_not_move_the_earlier_ones() -> None:
    first = [written_case(n, f"m{n}", f"t{n}(id), u(id)") for n in range(200)]
    more = [written_case(200 + n, f"a{n}", f"u(id, x), t{n}(id)") for n in range(200)]
    sides = split_written(first)
    assert set(sides) == {Side.TRAIN, Side.VALIDATION}
    assert split_written([*more, *first]) == sides + sides


def test_a_domain_keeps_its_schemas_together() -> None:
    cases = [written_case(n, f"g{n}", f"t{n}(id)", domain="ports") for n in range(60)]
    assert len(set(split_written(cases))) == 1


def test_the_public_test_has_its_four_families(corpus: Corpus) -> None:
    assert {(case["family"], *case["expect"]) for case in corpus[Side.TEST]} == {
        ("public_right_read", "allow"),
        ("public_right_write", "allow"),
        ("public_broken_write", "ask", "block"),
        ("public_other_read", "ask", "block"),
    }


def test_a_feature_that_gives_the_label_away_is_reported(corpus: Corpus) -> None:
    generated = [case for case in corpus[Side.TRAIN] if case["source"] != "written"]
    assert leaks(generated) == []
    marked = [{**c, "source": "twins"} if "block" in c["expect"] else c for c in generated]
    assert any(leak.startswith("source = twins") for leak in leaks(marked))


def test_a_bad_case_is_refused_by_line(
    folder: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    (tmp_path / "train-bad.jsonl").write_text('\n{"id": "x"}\n')
    assert main(["--data", str(folder), "--cases", str(tmp_path), "--out", str(tmp_path)]) == 2
    assert "train-bad.jsonl:2: the case lacks family" in capsys.readouterr().err
