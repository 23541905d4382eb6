"""Compare answers by their words. Near-identical text is not the same answer."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

TOKEN = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_]+(?:['’]t\b)?|[-−+*/=<>≤≥≠×÷^%√]|!=")
NEGATION = re.compile(
    r"no|not|non|never|none|nothing|neither|nor|without|cannot|\w+n['’]t|(is|are|was|were|do|does|did|ca|wo|has|have)nt"
    r"|nunca|ni|sin|pas|jamais|sans|nicht|kein\w*|nie|ohne|não|niet|geen|не|нет|لا|ليس|[不没沒非无無]"
)
NUMBER_WORDS = re.compile(
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|hundred|thousand|[mb]illion"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|half|twice|plus|minus|positive|negative"
)
FILLER = frozenset(re.findall(r"\w+", "a an the is are was were be it its to of that this so because i think will"))
STEM_LETTERS = 5
ALIKE = 0.6


class Wording(NamedTuple):
    stems: tuple[str, ...]  # in order, without filler or marks
    negations: int
    figures: tuple[str, ...]  # numbers and signs, in order
    terms: frozenset[str]  # single words, marks included
    pairs: frozenset[tuple[str, str]]


def spelling(text: str) -> str:
    """The same for texts that differ only in case and spacing."""
    return " ".join(re.findall(r"\w+|\S", unicodedata.normalize("NFC", text).casefold()))


@lru_cache(maxsize=4096)
def wording(text: str) -> Wording:
    stems, figures, terms = [], [], []
    for token in TOKEN.findall(re.sub(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})", " ", text.casefold())):
        if NEGATION.fullmatch(token):
            terms.append("not")
        elif not token[0].isalpha() or NUMBER_WORDS.fullmatch(token):
            figures.append(token)
            terms.append(token)
        elif token not in FILLER:
            stems.append(token.removesuffix("s")[:STEM_LETTERS] or token)
            terms.append(stems[-1])
    return Wording(tuple(stems), terms.count("not"), tuple(figures), frozenset(terms), frozenset(pairwise(terms)))


def overlap(first: frozenset[object], second: frozenset[object]) -> float:
    return len(first & second) / (len(first) * len(second)) ** 0.5 if first and second else 0.0


def may_differ(first: Wording, second: Wording) -> bool:
    """Whether a negation, a sign, a number or only the order of the words tells the two apart."""
    reordered = first.stems != second.stems and sorted(first.stems) == sorted(second.stems)
    return reordered or (first.negations, first.figures) != (second.negations, second.figures)


def similar_groups(texts: Sequence[str]) -> list[list[int]]:
    """Every index once, the largest group first. Each text shares most of its words with its group's first."""
    groups: list[tuple[str, Wording, list[int]]] = []
    for index, text in enumerate(texts):
        spelt, words = spelling(text), wording(text)
        for first_spelt, first, members in groups:
            if spelt == first_spelt or (overlap(words.terms, first.terms) >= ALIKE and not may_differ(words, first)):
                members.append(index)
                break
        else:
            groups.append((spelt, words, [index]))
    return sorted((members for *_, members in groups), key=len, reverse=True)
