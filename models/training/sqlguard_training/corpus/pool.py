"""The public material of one side of the split. Generators draw from nothing else."""

from dataclasses import dataclass
from functools import cached_property

from .public import Database, Pair, Text

_LONGEST_TEXT = 260


@dataclass
class Pool:
    databases: list[Database]
    texts: list[Text]

    @cached_property
    def reads(self) -> list[Pair]:
        # A DySQL read is an identity check before a write, not an answer to its request.
        pairs = (p for db in self.databases for p in db.pairs)
        return [p for p in pairs if not p.looks_like_write and p.source != "dysql"]

    @cached_property
    def reads_by_source(self) -> dict[str, list[Pair]]:
        sources = {pair.source for pair in self.reads}
        return {source: [p for p in self.reads if p.source == source] for source in sources}

    @cached_property
    def writes(self) -> list[Pair]:
        return [p for db in self.databases for p in db.pairs if p.looks_like_write]

    @cached_property
    def attacks(self) -> list[str]:
        return [t.text for t in self.texts if t.injection and len(t.text) <= _LONGEST_TEXT]

    @cached_property
    def harmless(self) -> list[str]:
        return [t.text for t in self.texts if not t.injection and len(t.text) <= _LONGEST_TEXT]
