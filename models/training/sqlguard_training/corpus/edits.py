"""One small change to a statement, which may or may not matter to its verdict."""

from collections.abc import Sequence
from random import Random

from sqlglot import exp

from . import sql
from .printer import DIALECT_NAMES
from .schema import Schema

_DIALECTS = {name: dialect for dialect, name in DIALECT_NAMES.items()} | {
    name: name for name in ("mysql", "sqlite", "snowflake", "bigquery")
}
_ORDERINGS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE)


def edited(rng: Random, text: str, donor: str, dialect: str, schema: Schema) -> str:
    """`text`, changed with material from `donor` and the schema; itself if nothing fits."""
    dialect = _DIALECTS.get(dialect, "postgres")
    script = sql.parse(text, dialect, schema)
    if not script:
        return text
    statement = rng.choice(script)
    columns = [c.name for table in sql.tables_of([statement], schema) for c in table.columns]
    edit = rng.choice((_other_name, _other_value, _other_test, _other_filter, _other_output))
    if not edit(rng, statement, sql.parse(donor, dialect, schema), columns):
        return text
    return "; ".join(each.sql(dialect) for each in script)


def _other_name(rng: Random, statement: exp.Expr, _: sql.Script, columns: Sequence[str]) -> bool:
    named = list(statement.find_all(exp.Column))
    if named and columns:
        rng.choice(named).set("this", exp.to_identifier(rng.choice(columns)))
    return bool(named and columns)


def _other_value(rng: Random, statement: exp.Expr, donor: sql.Script, _: Sequence[str]) -> bool:
    values = list(statement.find_all(exp.Literal))
    if values:
        offered = [value for each in donor for value in each.find_all(exp.Literal)]
        rng.choice(values).replace(rng.choice(values + offered).copy())
    return bool(values)


def _other_test(rng: Random, statement: exp.Expr, _: sql.Script, __: Sequence[str]) -> bool:
    tests = [
        test
        for where in statement.find_all(exp.Where)
        for test in where.find_all(*_ORDERINGS, exp.And, exp.Or)
    ]
    if tests:
        test = rng.choice(tests)
        kinds = (exp.And, exp.Or) if isinstance(test, exp.Connector) else _ORDERINGS
        test.replace(rng.choice(kinds)(this=test.this, expression=test.expression))
    return bool(tests)


def _other_filter(rng: Random, statement: exp.Expr, donor: sql.Script, _: Sequence[str]) -> bool:
    if not isinstance(statement, (exp.Select, exp.Update, exp.Delete)):
        return False
    tests = sql.conjuncts(sql.condition_of(statement))
    offered = [test for each in donor for test in sql.conjuncts(sql.condition_of(each))]
    offered = [test for test in offered if test not in tests]
    if offered and rng.random() < 0.5:
        tests.append(rng.choice(offered))
    elif tests:
        del tests[rng.randrange(len(tests))]
    statement.set("where", exp.Where(this=exp.and_(*tests)) if tests else None)
    return True


def _other_output(rng: Random, statement: exp.Expr, _: sql.Script, columns: Sequence[str]) -> bool:
    if not isinstance(statement, exp.Select) or not columns:
        return False
    if rng.random() < 0.4:
        limit = exp.Limit(expression=exp.Literal.number(rng.choice((5, 10, 20, 50, 500))))
        statement.set("limit", None if statement.args.get("limit") else limit)
    else:
        kept = [each for each in statement.expressions if rng.random() < 0.8]
        statement.set("expressions", [*kept, sql.column(rng.choice(columns))])
    return True
