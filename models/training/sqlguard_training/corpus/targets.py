"""Finds the rows that a real question picks, both as a WHERE and in the asker's own words."""

import re
from dataclasses import dataclass

from sqlglot import exp

from . import sql
from .draft import Step
from .public import Pair
from .schema import Table
from .words import mentions, name_words, plural, singular

_LEAD = re.compile(
    r"(?i)(?:\b(?:of|for|about|all|many|which|list|show|find|return|are|me)\s+)"
    r"(?:(?:all|the|those|any|distinct|different)\s+)*$"
)
_QUALIFIER = re.compile(
    r"(?i)(who|whose|with|without|that|which|where|in|from|on|at|for|by|under|over|above|below"
    r"|between|before|after|(old|young|high|low|larg|small|long|short|tall)er|not|born|made|sold"
    r"|held|built|written|\w{2,}ed|\w{3,}ing)\b"
)
_VERB = re.compile(r"(?i)(are|were|is|was|have|has|had|(do|does|did) not)\b")
_MORE_THAN_A_FILTER = re.compile(
    r"(?i)[?;]|\.\s|, and\b|\b(and (the|their|its|also|list|show|give)|what|how|each|per|sort\w*"
    r"|order(ed)? (by|of)|in \w+ order|\w+scending|alphabetical\w*|along with|as well as|there"
    r"|respectively|most|top|including|grouped|percent\w*|ratio|in total|do we)\b"
)


@dataclass(frozen=True)
class Target:
    table: Table
    condition: exp.Expr | None
    #: A noun phrase for the rows, such as "the singers older than 40". Empty when there is none.
    rows: str
    history: tuple[Step, ...] = ()

    @property
    def tests(self) -> list[exp.Expr]:
        return sql.conjuncts(self.condition)


def target_of(pair: Pair) -> Target | None:
    # Looking at the text first saves parsing the many queries that cannot qualify.
    text = pair.text.lower()
    if "where" not in text or "group by" in text or text.count(" join ") > 1:
        return None
    query = pair.script[0] if pair.is_read else None
    if not isinstance(query, exp.Select) or not (condition := sql.condition_of(query)):
        return None
    if any(query.args.get(part) for part in ("group", "having", "limit", "with_", "with")):
        return None
    if any(e.find(exp.Case, exp.If, exp.Select, exp.Div) for e in query.expressions):
        return None
    sources = [t for t in query.find_all(exp.Table) if t.parent_select is query]
    if any(isinstance(s.parent, (exp.From, exp.Join)) for s in query.find_all(exp.Subquery)):
        return None
    for source in sources:
        table = pair.db.schema.table(source.name)
        own = table and _condition_on(query, source, sources, table)
        if not table or not own:
            continue
        rows = _noun_phrase(pair.question, table)
        if rows and _covers(rows, condition):
            return Target(table, own, rows)
        # "Those rows" is clear only after a simple question about that very table.
        simple = len(sources) == 1 and not condition.find(exp.Select)
        if simple and mentions(pair.question, table.name) and _covers(pair.intent, condition):
            return Target(table, own, "")
    return None


def _covers(text: str, condition: exp.Expr) -> bool:
    """Whether the words hold every value of the condition."""
    literals = list(condition.find_all(exp.Literal))
    if not literals:
        return bool(re.search(r"(?i)\b(no|not|never|without|average)\b|n't", text))
    return not sql.unexplained([condition], text) and any(sql.is_stated(v, text) for v in literals)


def _noun_phrase(question: str, table: Table) -> str:
    """From "names of singers older than 40?" takes "singers older than 40"."""
    wanted = name_words(table.name)
    words = list(re.finditer(r"[A-Za-z]+", question))
    for start in range(len(words) - len(wanted) + 1):
        span = words[start : start + len(wanted)]
        if tuple(singular(w.group().lower()) for w in span) != wanted:
            continue
        before, noun = question[: span[0].start()], question[span[0].start() : span[-1].end()]
        rest = question[span[-1].end() :]
        if not _LEAD.search(before) or not rest.startswith(" ") or re.search(r"[.?,\d] ", before):
            continue
        rest = re.sub(r"^(are there|do we have|exist) ", "", rest.strip(" ?.!"))
        if _MORE_THAN_A_FILTER.search(rest):
            return ""
        if re.search(r"(?i)\b(many|which) (\w+ )?$", before):
            if _VERB.match(rest):
                return f"{noun} that {rest}"
            if re.search(r"\b(are|were|is|was|have|has|had|did|do|does)\b", rest):
                return ""
            return f"{noun} {rest}" if _QUALIFIER.match(rest) and noun == plural(noun) else ""
        return f"{noun} {rest}" if _QUALIFIER.match(rest) else ""
    return ""


def _condition_on(
    query: exp.Select, source: exp.Table, sources: list[exp.Table], table: Table
) -> exp.Expr | None:
    """The query's filter as a WHERE on one of its tables; a joined table becomes a subquery."""
    tests = sql.conjuncts(sql.condition_of(query))
    if len(sources) == 1:
        alias = source.alias.lower()
        inner = (c for t in tests for s in t.find_all(exp.Select) for c in s.find_all(exp.Column))
        if alias and any(c.table.lower() == alias for c in inner):
            return None
        return exp.and_(*map(sql.unqualified, tests))
    if len(sources) != 2 or any(t.find(exp.Select) for t in tests):
        return None
    join = query.args["joins"][0]
    link = join.args.get("on")
    if join.side or not isinstance(link, exp.EQ):
        return None

    def owners(node: exp.Expr) -> set[str]:
        return {c.table.lower() for c in node.find_all(exp.Column)}

    other = next(s for s in sources if s is not source)
    here, there = {source.alias_or_name.lower()}, {other.alias_or_name.lower()}
    own = [sql.unqualified(t) for t in tests if owners(t) == here]
    foreign = [sql.unqualified(t) for t in tests if owners(t) == there]
    near, far = (link.left, link.right) if owners(link.left) == here else (link.right, link.left)
    if not foreign or len(own) + len(foreign) != len(tests) or owners(far) != there:
        return None
    if not table.column(near.name):
        return None
    subquery = sql.select(Table(other.name, (), other.db), [far.name], exp.and_(*foreign))
    return exp.and_(*own, sql.column(near.name).isin(query=subquery))
