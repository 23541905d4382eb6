"""Whether words suggest harm, abuse or bullying. Phrases are matched, so it needs no model and takes no time."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path


def _single(text: str) -> str:
    """Children double letters and drop doubles, so neither counts."""
    return re.sub(r"([a-z])\1+", r"\1", text)


def _tidy(text: str) -> str:
    plain = re.sub(r"[\u0300-\u036f'’‘`´*\u200b-\u200d]", "", unicodedata.normalize("NFKD", text.replace("´", "")))
    sentences = (" ".join(re.findall(r"\w+", part)) for part in re.split(r"[.!?\n]", plain.casefold()))
    return _single(" . ".join(filter(None, sentences)))


@dataclass(frozen=True)
class Language:
    spellings: dict[str, str]
    misspelt: re.Pattern[str]
    concerns: dict[str, re.Pattern[str]]

    def concern_in(self, tidied: str) -> str | None:
        text = self.misspelt.sub(lambda found: self.spellings[found[0]], tidied)
        return next((concern for concern, pattern in self.concerns.items() if pattern.search(text)), None)


def _read(path: Path) -> Language:
    words = tomllib.loads(path.read_text("utf-8"))
    spellings = {_single(wrong): _single(right) for right, wrongs in words["spellings"].items() for wrong in wrongs}

    def any_of(phrases: list[str]) -> re.Pattern[str]:
        whole = re.sub(r"<(\w+)>", lambda part: words["parts"][part[1]], "|".join(phrases))
        return re.compile(rf"(?<!\w)(?:{_single(whole)})(?!\w)")

    concerns = {concern: any_of(phrases) for concern, phrases in words["concerns"].items()}
    return Language(spellings, any_of(sorted(spellings, key=len, reverse=True)), concerns)


@cache
def _languages() -> list[Language]:
    return [_read(path) for path in sorted(Path(__file__).with_name("words").glob("*.toml"))]


def concern_in(text: str) -> str | None:
    """Gives "harm", "abuse" or "bullying". Every language is tried, whatever the lesson's is."""
    tidied = _tidy(text)
    return next(filter(None, (language.concern_in(tidied) for language in _languages())), None)
