"""Finding a student's name and words where templates, scripts, models and classmates have repeated them."""

import re
from collections.abc import Iterable
from typing import Any

GONE = "…"
SHORTEST_TRACE = 3
SHORTEST_QUOTATION = 20  # A classmate may well write anything shorter for themselves.


def _spelt(text: str) -> str:
    """Allows for Markdown's escapes and for changed spacing."""
    return r"\s+".join("".join(rf"\\?{re.escape(letter)}" for letter in word) for word in text.split())


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(sorted(patterns, key=len, reverse=True)) or '(?!)'})(?!\w)")


class Traces:
    def __init__(self, names: Iterable[str], words: Iterable[str], not_theirs: str) -> None:
        """`not_theirs` is the activity's own text and classmates' names, which must stay readable."""
        names = [name for name in names if name.strip()]
        common = not_theirs.casefold()

        def distinctive(text: str) -> bool:
            whole = rf"(?<!\w){re.escape(text.casefold())}(?!\w)"
            return len(text) >= SHORTEST_TRACE and not (text.casefold() in common and re.search(whole, common))

        named = [f"(?i:{_spelt(name)})" for name in names]
        named += [_spelt(part) for name in names for part in name.replace(",", " ").split() if distinctive(part)]
        said = {text: f"(?i:{_spelt(text)})" for text in map(str.strip, words) if distinctive(text)}
        self._name = _any_of(named)
        self._quoted = _any_of(named + [pattern for text, pattern in said.items() if len(text) >= SHORTEST_QUOTATION])
        self._all = _any_of([*named, *said.values()])

    def without_name(self, text: str) -> str:
        return self._name.sub(GONE, text)

    def without_quotations(self, text: str) -> str:
        return self._quoted.sub(GONE, text)

    def without_any(self, value: Any, keys: bool = False) -> Any:
        """Of text, or of anything that JSON holds."""
        if isinstance(value, dict):
            return {self.without_any(key) if keys else key: self.without_any(each, keys) for key, each in value.items()}
        if isinstance(value, list):
            return [self.without_any(each, keys) for each in value]
        return self._all.sub(GONE, value) if isinstance(value, str) else value
