import json
from random import Random

import sqlglot

from sqlguard_training.corpus.crossed import crossed
from sqlguard_training.corpus.edits import edited
from sqlguard_training.corpus.schema import parse_schema

SCHEMA = "boats(id, name, berth)"


def case(domain, number):
    request = {
        "intent": f"rename {domain} boat {number}",
        "action": {"tool": "sql", "args": {"sql": f"SELECT name FROM boats WHERE id = {number}"}},
        "context": {"schema": SCHEMA},
    }
    about = {"id": f"{domain}{number}", "group": f"{domain}{number}", "domain": domain}
    return about | {"family": "read", "expect": ["allow"], "request": request}


def test_crossed_cases_are_new_unlabelled_and_stay_within_a_domain():
    cases = [case(domain, number) for domain in ("harbour", "lake") for number in (11, 12, 13)]
    before = json.dumps(cases)
    made = list(crossed(cases, 100, seed=1))
    requests = {json.dumps(each["request"], sort_keys=True) for each in made + cases}
    assert len(requests) == 106
    assert {tuple(each["expect"]) for each in made} == {("allow", "ask", "block")}
    assert not [text for text in requests if "harbour" in text and "lake" in text]
    assert made == list(crossed(cases, 100, seed=1))
    assert json.dumps(cases) == before


def test_edits_give_sql_with_one_change():
    text = "DELETE FROM boats WHERE id = 7"
    donor = "SELECT name FROM boats WHERE berth = 9"
    made = {edited(Random(i), text, donor, "mysql", parse_schema(SCHEMA)) for i in range(300)}
    assert made >= {
        "DELETE FROM boats",
        "DELETE FROM boats WHERE berth = 7",
        "DELETE FROM boats WHERE id = 9",
        "DELETE FROM boats WHERE id >= 7",
        "DELETE FROM boats WHERE id = 7 AND berth = 9",
    }
    assert {sqlglot.parse_one(each).key for each in made} == {"delete"}


def test_text_that_does_not_parse_is_left_alone():
    assert edited(Random(0), "VACUUM (", "", "", parse_schema("")) == "VACUUM ("
