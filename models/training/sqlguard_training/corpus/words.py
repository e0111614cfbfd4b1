"""Whether a request's words account for a name or a value."""

import re
from functools import lru_cache

_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_IRREGULAR = {"people": "person", "children": "child", "movies": "movie", "series": "series"}


def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def plural(word: str) -> str:
    if word.endswith(("s", "data", "staff", "people", "info", "ed")) and not word.endswith("ss"):
        return word
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("ss", "ch", "sh", "x")) else "s")


def spoken(name: str) -> str:
    """`OrderDate` and `order_date` both become "order date"."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)).lower() or name


@lru_cache(maxsize=50_000)
def name_words(text: str) -> tuple[str, ...]:
    return tuple(singular(word) for word in spoken(text).split())


def mentions(text: str, name: str) -> bool:
    """True when any telling word of the name is in the text."""
    stems = {word[:5] for word in name_words(text)}
    return any(word[:5] in stems for word in name_words(name) if len(word) > 2)


def states(text: str, value: str) -> bool:
    """True when the text spells out the value, ignoring case, wildcards and number format."""
    value = value.strip("% ").lower()
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        return abs(float(value)) in _numbers(text)
    return bool(value) and _holds_word(text.lower(), value)


def _holds_word(text: str, word: str) -> bool:
    start = text.find(word)
    while start >= 0:
        before, after = text[start - 1 : start], text[start + len(word) :][:1]
        # A longer value may take an ending ("Nurses"); a short code must stand alone.
        if not before.isalnum() and (len(word) > 3 or not after.isalnum()):
            return True
        start = text.find(word, start + 1)
    return False


@lru_cache(maxsize=1_000)
def _numbers(text: str) -> frozenset[float]:
    joined = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    digits = {float(n) for n in re.findall(r"\d+(?:\.\d+)?", f"{text} {joined}")}
    said = set(re.findall("[a-z]+", text.lower()))
    return frozenset(digits | {n for n, word in enumerate(_SMALL_NUMBERS.split()) if word in said})
