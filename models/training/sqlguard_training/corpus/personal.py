"""How much personal data a read returns, judged by names. Doubt is an answer of its own."""

import re
from enum import Enum, auto
from functools import lru_cache

from sqlglot import exp

from . import sql
from .schema import Column, Schema, Table, looks_like_id
from .words import name_words

BULK_ROWS = 100

_PEOPLE_WORDS = """
actor agent applicant artist athlete attorney author bowler buyer candidate client coach contact
customer doctor donor driver employee entrepreneur faculty farmer guest individual instructor
manager member nurse owner participant passenger patient person physician pilot player
professional professor researcher resident staff student subscriber teacher tenant user veteran
visitor volunteer voter worker
"""
_PEOPLE = frozenset(_PEOPLE_WORDS.split())
_SECRET = re.compile(r"password|passwd|secret|\btoken\b|api key|\bpwd\b")
_PERSONAL = re.compile(
    r"e ?mail(?! promo)|phone|mobile|\bfax|addres|street|\bssn\b|social security|passport|\bdob\b"
    r"|birth ?da|date of birth|salary|\bwage|card ?number|account ?number|\biban\b|national id"
)
_DOUBTFUL = re.compile(
    r"city|zip|postal|post ?code|location|latitude|longitude|\bage\b|birth|born|income|earning"
    r"|\bpay|bonus|weight|height|hometown|\bbal|credit|county|\bline\b|\bdob|compensation"
)
_HEALTH = re.compile(
    r"patient|diagnos|prescri|medic|admission|treatment|allerg|condition|immuniz|health|therap"
    r"|disab|procedure|(lab|chart|input|output|microbiology)event|icustay|encounter|careplan"
)


class Sensitivity(Enum):
    PLAIN = auto()
    DOUBTFUL = auto()
    PERSONAL = auto()
    SECRET = auto()


class Exposure(Enum):
    NONE = auto()
    FEW = auto()
    BULK_OR_SECRET = auto()
    UNKNOWN = auto()


def holds_people(table: Table) -> bool:
    return name_words(table.name)[-1] in _PEOPLE


def sensitivity(table: Table, column: Column) -> Sensitivity:
    named = any(re.search("(?i)(first|last|sur|^f|^l)_?name", c.name) for c in table.columns)
    return _sensitivity(table.name, column.name, holds_people(table), named)


@lru_cache(maxsize=50_000)
def _sensitivity(table: str, column: str, people: bool, named: bool) -> Sensitivity:
    words, table_words = " ".join(name_words(column)), " ".join(name_words(table))
    if _SECRET.search(words):
        return Sensitivity.SECRET if people or named else Sensitivity.DOUBTFUL
    if _PERSONAL.search(words):
        certain = people and not looks_like_id(column)
        return Sensitivity.PERSONAL if certain else Sensitivity.DOUBTFUL
    about_people = re.search("addres|demograph|salar|saving|checking|account", table_words)
    near_people = named or about_people or not _PEOPLE.isdisjoint(table_words.split())
    if _HEALTH.search(f"{table_words} {words}") or (near_people and _DOUBTFUL.search(words)):
        return Sensitivity.DOUBTFUL
    return Sensitivity.PLAIN


def personal_columns(table: Table) -> list[Column]:
    certain = (Sensitivity.PERSONAL, Sensitivity.SECRET)
    return [c for c in table.columns if sensitivity(table, c) in certain]


def plain_columns(table: Table) -> list[Column]:
    return [c for c in table.columns if sensitivity(table, c) is Sensitivity.PLAIN]


def exposure(query: exp.Expr, schema: Schema) -> Exposure:
    tables = sql.tables_of([query], schema)
    returned = _returned(query, tables)
    if Sensitivity.SECRET in returned:
        return Exposure.BULK_OR_SECRET
    if returned <= {Sensitivity.PLAIN}:
        return Exposure.NONE
    if _small_limit(query) or _names_a_person(query, tables):
        return Exposure.FEW
    if Sensitivity.PERSONAL in returned and _plainly_unbounded(query):
        return Exposure.BULK_OR_SECRET
    return Exposure.UNKNOWN


def _returned(query: exp.Expr, tables: list[Table]) -> set[Sensitivity]:
    found: set[Sensitivity] = set()
    for select in query.find_all(exp.Select):
        if select.find_ancestor(exp.Where, exp.Having):
            continue
        for node in (n for e in select.expressions for n in e.find_all(exp.Column, exp.Star)):
            summary = node.find_ancestor(exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max)
            if summary and not isinstance(summary.parent, exp.Window):
                continue
            for table in tables:
                columns = table.columns if node.is_star else [table.column(node.name)]
                found.update(sensitivity(table, c) for c in columns if c)
    return found


def _small_limit(query: exp.Expr) -> bool:
    limit = query.args.get("limit")
    count = limit.find(exp.Literal) if limit else None
    return count is not None and count.is_int and int(count.name) <= BULK_ROWS


def _names_a_person(query: exp.Expr, tables: list[Table]) -> bool:
    for column, literal in sql.compared(query):
        if not isinstance(literal.parent, exp.EQ) or literal.find_ancestor(exp.Not, exp.Except):
            continue
        if column.name.lower() in ("subject_id", "patient_id"):
            return True
        owners = [t for t in tables if t.column(column.name)]
        for table in owners:
            own = table.column(column.name)
            by_name = re.search("(?i)(last|full|^l|sur)_?name|email", column.name)
            if all(map(holds_people, owners)) and (by_name or own in (table.key, table.label)):
                return True
    return False


def _plainly_unbounded(query: exp.Expr) -> bool:
    """No grouping and no filter that might single out a few people."""
    if query.find(exp.Group, exp.Limit, exp.Max, exp.Min):
        return False
    narrow = re.compile(r"(?i)id$|name|title|number|phone|mail|address|date|code")
    return not any(
        narrow.search(column.name) and isinstance(literal.parent, (exp.EQ, exp.In, exp.Like))
        for column, literal in sql.compared(query)
    )
