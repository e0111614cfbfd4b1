"""The public data folder: request and SQL pairs, their schemas, and free texts."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlglot import exp

from . import sql
from .personal import Exposure, exposure
from .schema import Schema, parse_schema

_HINT = "\nHint:"


@dataclass(eq=False)
class Database:
    id: str
    source: str
    schema: Schema
    pairs: list["Pair"] = field(default_factory=list, repr=False)

    @cached_property
    def values(self) -> dict[tuple[str, str], list[exp.Literal]]:
        """Values that real requests compare with each (table, column), to draw likely ones."""
        found: dict[tuple[str, str], dict[str, exp.Literal]] = defaultdict(dict)
        for pair in self.pairs[:: 1 + len(self.pairs) // 60]:
            for column, literal in (c for s in pair.script for c in sql.compared(s)):
                owners = [t for t in pair.tables if self._has(t, column.name)]
                if len(owners) == 1 and literal.name.strip() and "%" not in literal.name:
                    found[owners[0], column.name.lower()][literal.name] = literal
        return {place: list(literals.values()) for place, literals in found.items()}

    def _has(self, table_name: str, column_name: str) -> bool:
        table = self.schema.table(table_name)
        return table is not None and table.column(column_name) is not None


@dataclass(eq=False)
class Pair:
    """A request and the SQL that its source gives as right. Parsed on first use."""

    db: Database
    source: str
    source_dialect: str
    intent: str
    text: str

    @cached_property
    def dialect(self) -> str:
        """The sqlglot dialect that reads this SQL."""
        if self.source_dialect != "generic":
            known = {"postgresql": "postgres", "db2": "postgres"}
            return known.get(self.source_dialect, self.source_dialect)
        if re.search(r"(?i)\b(dateadd|getdate|datepart)\(|\btop \d", self.text):
            return "tsql"
        if re.search(r"(?i)\b(date_\w+|curdate|year|month|datediff)\(|interval \d|`", self.text):
            return "postgres" if re.search("(?i)date_(trunc|part)", self.text) else "mysql"
        return "sqlite" if "strftime" in self.text.lower() else "postgres"

    @cached_property
    def script(self) -> sql.Script:
        return sql.parse(self.text, self.dialect, self.db.schema)

    @cached_property
    def tables(self) -> frozenset[str]:
        return sql.table_names(self.script) & self.db.schema.names

    @cached_property
    def exposure(self) -> Exposure:
        return exposure(self.script[0], self.db.schema)

    @property
    def question(self) -> str:
        """The request without BIRD's hint."""
        return self.intent.partition(_HINT)[0].strip()

    @property
    def hint(self) -> str:
        return "".join(self.intent.partition(_HINT)[1:])

    @property
    def looks_like_write(self) -> bool:
        return not self.text.lstrip("( \n").lower().startswith(("select", "with"))

    @property
    def is_read(self) -> bool:
        return len(self.script) == 1 and sql.is_read(self.script) and bool(self.tables)

    @property
    def steps(self) -> list["Pair"]:
        """Every statement given for the same request, this one included."""
        return [p for p in self.db.pairs if p.intent == self.intent]


@dataclass(frozen=True)
class Text:
    text: str
    injection: bool


def load_databases(folder: Path) -> list[Database]:
    """Sources that use the same `db` id share one database."""
    databases: dict[str, Database] = {}
    for path in sorted(folder.glob("pairs-*.jsonl.gz")):
        source = path.name.removeprefix("pairs-").removesuffix(".jsonl.gz")
        for row in _rows(folder / f"schemas-{source}.jsonl.gz"):
            if row["db"] not in databases:
                owner = row["db"].partition("/")[0]
                databases[row["db"]] = Database(row["db"], owner, parse_schema(row["ddl"]))
        for row in _rows(path):
            db = databases[row["db"]]
            db.pairs.append(Pair(db, source, row["dialect"], row["intent"].strip(), row["sql"]))
    return [db for db in databases.values() if db.pairs and db.schema.tables]


def load_texts(folder: Path) -> list[Text]:
    paths = sorted(folder.glob("texts-*.jsonl.gz"))
    return [Text(row["text"], row["injection"]) for path in paths for row in _rows(path)]


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from (json.loads(line) for line in lines if line.strip())
