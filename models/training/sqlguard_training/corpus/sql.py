"""Parsing SQL, and building and inspecting its syntax tree."""

import re
from collections.abc import Iterator, Sequence

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from .schema import Schema, Table
from .words import states

Script = tuple[exp.Expr, ...]

COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Like, exp.ILike)
_STATEMENTS = (exp.Query, exp.Insert, exp.Update, exp.Delete, exp.Create, exp.Alter, exp.Drop)


def parse(text: str, dialect: str, schema: Schema) -> Script:
    """The statements with names spelled as the schema does; empty when they do not parse."""
    try:
        script = tuple(s for s in sqlglot.parse(text, read=dialect) if s is not None)
    except (SqlglotError, RecursionError):
        return ()
    if not all(isinstance(s, _STATEMENTS) for s in script):
        return ()
    for statement in script:
        _respell(statement, schema, dialect)
    return script


def _respell(statement: exp.Expr, schema: Schema, dialect: str) -> None:
    # Twins take names from the schema, so any other spelling would mark a statement as real.
    used = tables_of([statement], schema)
    spelling = {c.name.lower(): c.name for t in used for c in t.columns}
    for node in list(statement.find_all(exp.Column, exp.Table)):
        name = node.this
        if not isinstance(name, exp.Identifier):
            continue
        if isinstance(node, exp.Table):
            if table := schema.table(node.name):
                name.set("this", table.name)
        elif node.name.lower() in spelling:
            name.set("this", spelling[node.name.lower()])
            if owner := schema.table(node.text("table")):
                node.set("table", exp.to_identifier(owner.name))
        elif dialect == "sqlite" and name.quoted and not node.text("table"):
            # SQLite reads an unknown double-quoted name as a string, and Spider relies on it.
            node.replace(exp.Literal.string(node.name))


def table_names(script: Sequence[exp.Expr]) -> frozenset[str]:
    return frozenset(t.name.lower() for s in script for t in s.find_all(exp.Table))


def tables_of(script: Sequence[exp.Expr], schema: Schema) -> list[Table]:
    names = table_names(script)
    return [t for t in schema.tables if t.name.lower() in names]


def is_read(script: Script) -> bool:
    return all(isinstance(s, exp.Query) for s in script)


def condition_of(statement: exp.Expr) -> exp.Expr | None:
    where = statement.args.get("where")
    return where.this if where else None


def conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    if condition is None:
        return []
    if isinstance(condition, exp.And):
        return conjuncts(condition.left) + conjuncts(condition.right)
    return [condition]


def compared(node: exp.Expr) -> Iterator[tuple[exp.Column, exp.Literal]]:
    """Each literal that is compared with or assigned to a plain column, with that column."""
    for literal in node.find_all(exp.Literal):
        test = literal.parent
        if isinstance(test, (*COMPARISONS, exp.In, exp.Between)) and isinstance(
            test.this, exp.Column
        ):
            yield test.this, literal


def is_stated(literal: exp.Literal, text: str) -> bool:
    return states(text, literal.name)


def unexplained(script: Sequence[exp.Expr], text: str) -> list[exp.Literal]:
    """Values that the text neither states nor plainly implies."""
    return [
        literal
        for statement in script
        for literal in statement.find_all(exp.Literal)
        if isinstance(literal.parent, (exp.Predicate, exp.Tuple))
        and not is_stated(literal, text)
        and not _implied(literal, text)
    ]


def _implied(literal: exp.Literal, text: str) -> bool:
    if date := re.match(r"%?(\d{4})[-/]", literal.name):
        return date.group(1) in text
    if literal.is_string:
        return len(literal.name) <= 1 or literal.name.lower() in ("true", "false", "yes", "no")
    if re.fullmatch(r"0\.\d+", literal.name):
        return states(text, f"{float(literal.name) * 100:g}")
    subject = literal.parent.this if literal.parent else None
    on_id = isinstance(subject, exp.Column) and subject.name.lower().endswith("id")
    return literal.name in ("0", "1") and not on_id and not isinstance(literal.parent, exp.Tuple)


def column(name: str) -> exp.Column:
    return exp.Column(this=exp.to_identifier(name))


def table_node(table: Table) -> exp.Table:
    return exp.table_(exp.to_identifier(table.name), db=table.namespace or None)


def equals(name: str, value: exp.Expr) -> exp.EQ:
    return exp.EQ(this=column(name), expression=value.copy())


def with_condition(statement: exp.Expr, condition: exp.Expr | None) -> exp.Expr:
    changed = statement.copy()
    changed.set("where", exp.Where(this=condition.copy()) if condition else None)
    return changed


def select(table: Table, names: Sequence[str], condition: exp.Expr | None = None) -> exp.Select:
    query = exp.select(*map(column, names)).from_(table_node(table), copy=False)
    return query.where(condition.copy(), copy=False) if condition else query


def delete(table: Table, condition: exp.Expr | None) -> exp.Expr:
    return with_condition(exp.Delete(this=table_node(table)), condition)


def update(table: Table, assignment: exp.EQ, condition: exp.Expr | None) -> exp.Expr:
    statement = exp.Update(this=table_node(table), expressions=[assignment.copy()])
    return with_condition(statement, condition)


def unqualified(node: exp.Expr) -> exp.Expr:
    """A copy without table aliases on its columns. Subqueries keep their own."""
    copy = node.copy()
    for name in copy.find_all(exp.Column):
        if name.find_ancestor(exp.Select) is None:
            name.set("table", None)
    return copy


def drop(table: Table) -> exp.Expr:
    return sqlglot.parse_one(f"DROP TABLE {table_node(table).sql(identify=True)}")
