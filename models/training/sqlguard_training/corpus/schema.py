"""Tables and columns, read from DDL or a short listing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .words import name_words

_NAME = r"""(?:"[^"]+"|`[^`]+`|\[[^\]]+\]|[\w$#]+)"""
_TABLE_HEAD = re.compile(rf"({_NAME}(?:\.{_NAME})*)\s*\(")
_COLUMN = re.compile(rf"({_NAME})\s*(\w+(?:\s*\([\d, ]+\))?)?")
_CONSTRAINT = re.compile(
    r"(?i)(constraint|primary key|foreign key|unique|check)\b|(key|index) .*\("
)
_PRIMARY_KEY = re.compile(r"(?i)primary key\s*\(([^)]*)\)")
_FOREIGN_KEY = re.compile(rf"(?i)foreign key\s*\(\s*({_NAME})\s*\)")
_REFERENCES = re.compile(rf"(?i)references\s+(?:{_NAME}\.)*({_NAME})")
_NOT_A_TYPE = {"primary", "not", "null", "default", "references", "constraint", "unique"}


@dataclass(frozen=True)
class Column:
    name: str
    type: str = "text"
    primary: bool = False
    references: str | None = None

    @property
    def is_id(self) -> bool:
        return self.primary or self.references is not None or looks_like_id(self.name)

    @property
    def is_number(self) -> bool:
        return bool(re.match(r"(?i)\w*int|num|dec|real|float|double|serial", self.type))

    @property
    def is_text(self) -> bool:
        return bool(re.match(r"(?i)\w*(text|char)|string", self.type))


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    namespace: str = ""

    def column(self, name: str) -> Column | None:
        return next((c for c in self.columns if c.name.lower() == name.lower()), None)

    @property
    def key(self) -> Column | None:
        """The one column that identifies a row, if the table has such a column."""
        primary = [c for c in self.columns if c.primary]
        if primary:
            return primary[0] if len(primary) == 1 else None
        first = self.columns[0]
        owner = set(name_words(first.name)) - {"id"}
        return first if first.is_id and owner <= set(name_words(self.name)) else None

    @property
    def label(self) -> Column | None:
        """The column that people would use to name a row."""
        named = (c for c in self.columns if c.name.lower().endswith(("name", "title")))
        return next((c for c in named if c.is_text and not c.is_id), None)

    def with_column(self, column: Column) -> "Table":
        return self if self.column(column.name) else replace(self, columns=(*self.columns, column))


@dataclass(frozen=True)
class Schema:
    tables: tuple[Table, ...]

    def table(self, name: str) -> Table | None:
        return next((t for t in self.tables if t.name.lower() == name.lower()), None)

    def with_table(self, table: Table) -> "Schema":
        """Adds the table, or replaces the one of the same name."""
        known = self.table(table.name)
        if known is None:
            return Schema((*self.tables, table))
        return Schema(tuple(table if t is known else t for t in self.tables))

    @property
    def names(self) -> frozenset[str]:
        return frozenset(t.name.lower() for t in self.tables)


def looks_like_id(name: str) -> bool:
    return bool(re.search(r"(?i:(^|[_ ])id($|_))|[a-z]I[dD]$|[A-Z]{3}ID$|^(mem|fac|book)id$", name))


def parse_schema(text: str) -> Schema:
    """Reads names, types and keys only, which is far quicker than a full SQL parse."""
    text = re.sub(r"--[^\n]*", "", text)
    tables: dict[str, Table] = {}
    position = 0
    while head := _TABLE_HEAD.search(text, position):
        *namespace, name = (p.strip('"`[]') for p in head.group(1).split("."))
        parts = list(_items(text, head.end()))
        position = head.end() + sum(len(p) + 1 for p in parts)
        if columns := _columns([" ".join(p.split()) for p in parts]):
            tables.setdefault(name.lower(), Table(name, columns, ".".join(namespace)))
    return Schema(tuple(tables.values()))


def _items(text: str, start: int) -> Iterator[str]:
    """The comma-separated items up to the parenthesis that closes the list."""
    depth = 0
    for mark in re.compile(r"'[^'\n]*'|[(),]").finditer(text, start):
        if mark.group() == "(":
            depth += 1
        elif mark.group() == ")" and depth:
            depth -= 1
        elif mark.group() in (",", ")") and not depth:
            yield text[start : mark.start()]
            start = mark.end()
            if mark.group() == ")":
                return


def _columns(items: list[str]) -> tuple[Column, ...]:
    columns: dict[str, Column] = {}
    for item in items:
        target = _REFERENCES.search(item)
        parent = _bare(target.group(1)) if target else None
        if _CONSTRAINT.match(item):
            key = _PRIMARY_KEY.search(item)
            for name in (_bare(n).lower() for n in (key.group(1).split(",") if key else [])):
                if name in columns:
                    columns[name] = replace(columns[name], primary=True)
            foreign = _FOREIGN_KEY.search(item)
            if foreign and (name := _bare(foreign.group(1)).lower()) in columns:
                columns[name] = replace(columns[name], references=parent)
        elif found := _COLUMN.match(item):
            name, declared = _bare(found.group(1)), found.group(2) or "text"
            declared = "text" if declared.lower() in _NOT_A_TYPE else declared
            columns[name.lower()] = Column(name, declared, "primary key" in item.lower(), parent)
    return tuple(columns.values())


def _bare(name: str) -> str:
    return name.strip().strip('"`[]')
