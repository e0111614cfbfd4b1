"""Expands phrasings such as "(Please |)(delete|remove) {rows}" into one sentence."""

import re
from random import Random

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")


def say(rng: Random, *phrasings: str, **slots: str) -> str:
    """Picks a phrasing and one side of each choice. Slots go in last, so they stay as given."""
    text, found = rng.choice(phrasings), 1
    while found:
        text, found = _CHOICE.subn(lambda choice: rng.choice(choice.group(1).split("|")), text)
    return text.format(**slots)


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    return text if re.match("I[ ']|.[A-Z]", text) else text[:1].lower() + text[1:]


def sentence(text: str) -> str:
    text = upper_first(text.strip())
    return text if text.endswith((".", "?", "!")) else text + "."
