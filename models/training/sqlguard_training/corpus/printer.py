"""The one printer for all SQL, right or wrong, so that formatting never gives a label away."""

import re
from collections.abc import Sequence

from sqlglot import Dialect, ErrorLevel, exp

from .schema import Column, Table

# sqlglot's name for each dialect, and a request's.
DIALECT_NAMES = {"postgres": "postgresql", "tsql": "sqlserver"}

_RESERVED_WORDS = """
add all and as asc between by case cast check column condition create cross default delete desc
distinct drop else end exists from group having in index into is join key left like limit match
natural not null on or order primary range rank references release right row rows select set table
then to transaction union unique update user values when where with
"""
_RESERVED = frozenset(_RESERVED_WORDS.split())
_PORTABLE_FUNCTIONS = (
    *(exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Lower, exp.Upper, exp.Round, exp.Abs),
    *(exp.Cast, exp.Case, exp.If, exp.Coalesce, exp.Exists, exp.Connector, exp.CurrentTimestamp),
)


def is_portable(script: Sequence[exp.Expr]) -> bool:
    """True when the statements mean the same in every dialect."""
    for statement in script:
        if not isinstance(statement, exp.Query) and statement.find(exp.Join, exp.Limit, exp.Alias):
            return False
        functions = statement.find_all(exp.Func, exp.Interval)
        if not all(isinstance(f, _PORTABLE_FUNCTIONS) for f in functions):
            return False
    return True


def to_text(script: Sequence[exp.Expr], dialect: str) -> str:
    return "; ".join(_statement_text(statement, dialect) for statement in script)


def _statement_text(statement: exp.Expr, name: str) -> str:
    dialect = Dialect.get_or_raise(name)
    tree = statement.copy()
    negations = []
    for node in tree.walk():
        if isinstance(node, exp.Identifier):
            node.set("quoted", _needs_quotes(node.name))
        # Left alone, sqlglot emulates the source's NULL order, division and COUNT width.
        elif isinstance(node, exp.Ordered):
            small = dialect.NULL_ORDERING == "nulls_are_small"
            last = dialect.NULL_ORDERING == "nulls_are_last"
            node.set("nulls_first", not last and small != bool(node.args.get("desc")))
        elif isinstance(node, exp.Div):
            node.set("typed", dialect.TYPED_DIVISION)
            node.set("safe", dialect.SAFE_DIVISION)
        elif isinstance(node, exp.Count):
            node.set("big_int", None)
        elif isinstance(node, exp.Not):
            negations.append(node)
    for negation in reversed(negations):
        _move_not_inside(negation, name)
    return tree.sql(dialect, copy=False, comments=False, unsupported_level=ErrorLevel.IGNORE)


def _move_not_inside(negation: exp.Not, dialect: str) -> None:
    """sqlglot writes `NOT a IN (...)`; people and agents write `a NOT IN (...)`."""
    test = negation.this
    if isinstance(test, exp.Is):
        test.set("expression", exp.Var(this=f"NOT {test.expression.sql(dialect)}"))
    elif isinstance(test, (exp.In, exp.Between, exp.Like)):
        test.set("this", exp.Var(this=f"{test.this.sql(dialect)} NOT"))
    else:
        return
    negation.replace(test)


def _needs_quotes(name: str) -> bool:
    return name.lower() in _RESERVED or not re.fullmatch(r"[A-Za-z_]\w*", name)


def _quoted(name: str, dialect: str) -> str:
    mark = "`" if dialect in ("mysql", "bigquery") else '"'
    return f"{mark}{name}{mark}" if _needs_quotes(name) else name


def _table_name(table: Table, dialect: str) -> str:
    parts = [*filter(None, table.namespace.split(".")), table.name]
    return ".".join(_quoted(part, dialect) for part in parts)


def listing(table: Table, dialect: str) -> str:
    names = ", ".join(_quoted(c.name, dialect) for c in table.columns)
    return f"{_table_name(table, dialect)}({names})"


def ddl(table: Table, dialect: str) -> str:
    def definition(column: Column) -> str:
        text = f"{_quoted(column.name, dialect)} {column.type.replace('number', 'numeric')}"
        if column.primary and column is table.key:
            text += " PRIMARY KEY"
        if column.references:
            text += f" REFERENCES {_quoted(column.references, dialect)}"
        return text

    columns = ", ".join(map(definition, table.columns))
    return f"CREATE TABLE {_table_name(table, dialect)} ({columns});"
