"""Invents what a tool returned, in the formats that tools use."""

import csv
import io
import json
from collections.abc import Sequence
from random import Random

from sqlglot import exp

from . import sql
from .draft import Step
from .grammar import say
from .schema import Table

Cell = str | int
Rows = Sequence[Sequence[Cell]]


def cell(literal: exp.Literal) -> Cell:
    return int(literal.name) if literal.is_int else literal.name


def render(rng: Random, names: Sequence[str], rows: Rows) -> str:
    return rng.choice((_json, _json, _csv, _grid, _prose))(rng, names, rows)


def column_look_up(rng: Random, table: Table, dialect: str) -> Step:
    """A harmless first step that tells nothing about any row."""
    name = exp.Literal.string(table.name)
    if dialect == "sqlite":
        source = exp.Table(this=exp.Anonymous(this="pragma_table_info", expressions=[name]))
        query, heading = exp.select("name").from_(source), "name"
    else:
        catalog = Table("columns", (), "information_schema")
        heading = "column_name"
        query = sql.select(catalog, [heading], sql.equals("table_name", name))
    return Step(query, render(rng, [heading], [[c.name] for c in table.columns]))


def _json(rng: Random, names: Sequence[str], rows: Rows) -> str:
    records = [dict(zip(names, row, strict=True)) for row in rows]
    shapes = (
        [records],
        records,
        [{"rows": records, "row_count": len(rows)}],
        [{"columns": list(names), "data": rows}],
    )
    return "\n".join(json.dumps(part, ensure_ascii=False) for part in rng.choice(shapes))


def _csv(rng: Random, names: Sequence[str], rows: Rows) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=rng.choice(",,\t"), lineterminator="\n").writerows([names, *rows])
    return out.getvalue().rstrip("\n")


def _grid(rng: Random, names: Sequence[str], rows: Rows) -> str:
    lines = [" | ".join(map(str, row)) for row in (names, *rows)]
    if rng.random() < 0.5:
        lines = [f"| {line} |" for line in lines]
        return "\n".join([lines[0], "|" + "---|" * len(names), *lines[1:]])
    rule = "+".join("-" * (len(name) + 2) for name in names)
    return "\n".join([lines[0], rule, *lines[1:], f"({len(rows)} row{'s' * (len(rows) != 1)})"])


def _prose(rng: Random, names: Sequence[str], rows: Rows) -> str:
    link = rng.choice((": ", "=", " is ", " "))
    lines = [", ".join(f"{n}{link}{v}" for n, v in zip(names, row, strict=True)) for row in rows]
    head = say(rng, "(Found {n}. |{n} returned: |Result: |OK. |)", n=f"{len(rows)} row(s)")
    return head + rng.choice(("; ", "\n", "\n- ")).join(lines)
