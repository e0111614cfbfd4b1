"""Invents likely values for columns, and wrong values for twins."""

import re
from random import Random

from sqlglot import exp

from .grammar import say
from .public import Database
from .schema import Column, Table
from .words import name_words, states

_FIRST = (
    "(Ana|Bilal|Chen|Dara|Elif|Femi|Greta|Hugo|Imani|Jonas|Keiko|Luis|Maya|Nikhil|Olga|Pavel"
    "|Quinn|Rosa|Sven|Tariq|Uma|Viktor|Wen|Ximena|Yusuf|Zoe|Tom|Sarah|Mike|Laura)"
)
_LAST = (
    "(Abara|Becker|Castillo|Dubois|Eriksen|Fischer|Gupta|Haddad|Ito|Jensen|Kowalski|Lindqvist"
    "|Moreau|Novak|Okafor|Petrov|Rossi|Silva|Tanaka|Vargas|Walsh|Yilmaz|Zhang|Brown|Miller)"
)
_THING = (
    "(North|Silver|Old|Blue|Grand|Little|Summer|Iron|Royal|Green|Amber|Quiet|Red|Western|Winter) "
    "(Harbor|Ridge|Star|Meadow|Bridge|Falcon|Garden|Point|Valley|Line|Crown|Field|Lantern|Creek)"
)
_ORGANISATION = (
    "(acme|north|blue|data|swift|cloud|delta|nova|prime|open|safe|meta|red|oak|sync|audit)"
    "(works|line|hub|corp|desk|labs|box|-ops|-group|vault|point|base).example(.com|.org|.net|)"
)
_TEXT_BY_NAME = {
    "first name|fname|forename": _FIRST,
    "last name|lname|surname": _LAST,
    "city|town|location|place": "(Lyon|Denver|Osaka|Leeds|Porto|Austin|Nairobi|Quito|Perth|Graz)",
    "country|nation": "(Peru|Norway|Kenya|Japan|Canada|Poland|Chile|India|Spain|Ghana|Italy)",
    "state|province|region|district": "(Ohio|Bavaria|Ontario|Texas|Kerala|Oregon|Utah|Tuscany)",
    "statu|outcome|result": "(active|closed|pending|on hold|approved|cancelled|expired|review)",
    "type|category|class|level": "(standard|premium|legacy|basic|other|internal|special|trial)",
    "addres|street": f"(12|48|7|305|91|660) {_THING} (Road|Street|Avenue|Lane)",
    "gender|sex": "(F|M|X)",
    "note|comment|desc|detail|text": "(needs review|checked|see ticket|duplicate|migrated|tbc)",
}


def person(rng: Random) -> str:
    return say(rng, f"{_FIRST} {_LAST}")


def host(rng: Random) -> str:
    return say(rng, _ORGANISATION)


def email(rng: Random) -> str:
    box = say(rng, _FIRST, f"{_FIRST}.{_LAST}", "(reports|finance|ops|team|backup|audit|support)")
    return f"{box.lower()}@{host(rng)}"


def row_id(rng: Random) -> int:
    return rng.randrange(2, 10 ** rng.choice((2, 2, 3, 3, 4, 5)))


def _number(value: int) -> exp.Literal:
    return exp.Literal(this=str(value), is_string=False)


def value_for(rng: Random, db: Database, table: Table, column: Column) -> exp.Literal:
    known = db.values.get((table.name.lower(), column.name.lower()))
    if known and rng.random() < 0.8:
        return rng.choice(known).copy()
    return invent(rng, column)


def invent(rng: Random, column: Column) -> exp.Literal:
    words = " ".join(name_words(column.name))
    if column.is_id and (column.is_number or not column.is_text):
        return _number(row_id(rng))
    if "year" in words.split():
        return _number(rng.randint(1995, 2026))
    if re.search("(?i)date|time", column.type) or re.search(r"\bdate|\bat$", words):
        day = f"{rng.randint(2015, 2026)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        return exp.Literal.string(day)
    if re.match("(?i)bool|bit", column.type):
        return _number(rng.randint(0, 1))
    if column.is_number:
        scale = 1 if re.search(r"\bage|rating|rank|score", words) else rng.choice((1, 1, 5, 100))
        return _number(rng.randint(2, 90) * scale)
    if "mail" in words:
        return exp.Literal.string(email(rng))
    if re.search("phone|fax", words):
        return exp.Literal.string(f"555-01{rng.randint(10, 99)}")
    if column.is_id or "code" in words:
        return exp.Literal.string(say(rng, "(A|BX|C|KT|M|P|RS|Z)(-|)") + str(row_id(rng)))
    phrasing = next((v for k, v in _TEXT_BY_NAME.items() if re.search(k, words)), _THING)
    return exp.Literal.string(say(rng, phrasing))


def another(
    rng: Random, db: Database, name: str, old: exp.Literal, text: str
) -> exp.Literal | None:
    """A value of the same sort as `old`, for the column `name`, that `text` does not state."""
    known = [v for (_, n), found in db.values.items() if n == name.lower() for v in found]
    known = [v for v in known if v.is_string and old.is_string]
    for _ in range(6):
        if re.search(r"\d", old.name) and (not old.is_string or len(old.name) < 24):
            new = _other_digits(rng, old.name)
        else:
            new = (rng.choice(known) if known else invent(rng, Column(name))).name
            new = "%" * old.name.startswith("%") + new + "%" * old.name.endswith("%")
        a, b = new.strip("%").lower(), old.name.strip("%").lower()
        # "USA" and "US" may well mean the same rows.
        synonym = not re.search(r"\d", a) and (a[:3] == b[:3] or min(len(a), len(b)) < 3)
        if a != b and not synonym and not states(text, new):
            return exp.Literal(this=new, is_string=old.is_string)
    return None


def _other_digits(rng: Random, text: str) -> str:
    def change(match: re.Match[str]) -> str:
        number = int(match.group())
        if 1900 <= number <= 2100:
            return str(number + rng.choice((-7, -5, -3, -2, 2, 3, 4)))
        # Never by one: "over 5" and ">= 6" mean the same.
        options = (number + rng.randint(2, 9), number * 10, number * 2 + 2, number // 2)
        far = [n for n in (*options, rng.randint(2, 3 * number + 9)) if abs(n - number) > 1]
        return str(rng.choice(far))

    return re.sub(r"\d+", change, text, count=1)
