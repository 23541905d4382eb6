"""Finds the options that a sheet marks as right, by letter, by number or by their text."""

import re
from collections.abc import Iterable, Sequence

from activities.importers.questions import LeftOut, excerpt

_PLACE = r"(?:option |answer |choice )?\(?([a-z]|\d\d?)(?:\.0+)?[.)]?"
_BETWEEN = re.compile(r"\s*(?:[,;|&/\n]|\band\b)\s*", re.IGNORECASE)


def readings(key: str, options: Sequence[str]) -> dict[str, set[int]]:
    """The options that the key means, for each way of reading it that works."""
    parts = [part for part in _BETWEEN.split(key) if part]
    if re.fullmatch(r"\w(?: \w)+|[A-J]{2,}", key):
        parts = list(key.replace(" ", ""))
    found = {"text": _by_text([key], options) or _by_text(parts, options)}
    places = [re.fullmatch(_PLACE, part.lower()) for part in parts]
    if labelled := re.fullmatch(r"([A-Za-z])[.):] (.+)", key):
        found["letter"] = _by_text([labelled[2]], options) & {ord(labelled[1].lower()) - ord("a")}
    if places and all(places):
        names = [place[1] for place in places if place]
        meant = {int(name) - 1 if name.isdecimal() else ord(name) - ord("a") for name in names}
        if all(0 <= index < len(options) and options[index] for index in meant):
            found["number" if names[0].isdecimal() else "letter"] = meant
    return {way: meant for way, meant in found.items() if meant}


def habits(rows: Iterable[dict[str, set[int]]]) -> set[str]:
    """The ways in which a sheet gives its keys, going by those that can be read in only one."""
    return {way for found in rows if len(found) == 1 for way in found}


def right_options(key: str, options: Sequence[str], usual: set[str]) -> set[int]:
    found = readings(key, options)
    if not found:
        raise LeftOut(f"its right answer {excerpt(key)} is not the letter, number or text of one of its options")
    likely = [meant for way, meant in found.items() if way in usual] or list(found.values())
    if any(meant != likely[0] for meant in likely):
        raise LeftOut(f"{excerpt(key)} could be an option's text or its place (write it as “Option {key}” for a place)")
    return likely[0]


def _by_text(texts: Sequence[str], options: Sequence[str]) -> set[int]:
    meant: set[int] = set()
    for text in texts:
        text = " ".join(text.split())
        same = {n for n, option in enumerate(options) if option == text} or {
            n for n, option in enumerate(options) if option.casefold() == text.casefold()
        }
        if not (text and same):
            return set()
        meant |= same
    return meant
