"""Rank passages by the words that they share with a query (BM25)."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from mastery.sources.documents import Excerpt

# Grammar, and the ways in which a learner asks: neither says what a question is about.
_COMMON = """a about again all also am an and any are as at be because been between but by can could did difference do
does doesn don example explain for from get give had has have help how i if in into is it its just know like many me
mean meaning means more much my need no not of on one or our please really s should show so some t tell than thanks
that the their them then there these they this those to understand us use used want was we were what when where which
who why will with work works would you your
cant confused define describe doesnt dont hello hi im simply stuck teach whats"""
COMMON = frozenset(_COMMON.split())
# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_ENDING = re.compile(r"(?<=...)(ications?|ators?|ations?|ions?|ating|ated|ates?|ings?|ies|ied|ed|es|(?<![su])s|e|y)$")
SATURATION, LENGTH_WEIGHT = 1.2, 0.6


class Match(NamedTuple):
    score: float
    # The share of the query that the passage holds, with rare words counting for more.
    share: float


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    bare = "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
    return _ENDING.sub("", bare[:40])


def terms(text: str) -> list[str]:
    return [_stem(word) for word in _WORD.findall(text.casefold()) if word not in COMMON]


class Index:
    def __init__(self, passages: tuple[Excerpt, ...]) -> None:
        self.holding: dict[str, dict[int, int]] = defaultdict(dict)
        self.lengths = []
        for place, passage in enumerate(passages):
            counts = Counter(terms(passage.heading) * 2 + terms(passage.text))
            self.lengths.append(counts.total())
            for term, count in counts.items():
                self.holding[term][place] = count
        self.usual = max(1, sum(self.lengths) / max(1, len(passages)))

    def matches(self, query: str) -> dict[int, Match]:
        """By the passage's place."""
        holders = [self.holding.get(term, {}) for term in dict.fromkeys(terms(query))]
        weights = [math.log(1 + (len(self.lengths) + 1) / (len(held) + 1)) for held in holders]
        whole = sum(weights)
        found: dict[int, Match] = {}
        for held, weight in zip(holders, weights, strict=True):
            for place, count in held.items():
                damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * self.lengths[place] / self.usual)
                score, share = found.get(place, (0.0, 0.0))
                found[place] = Match(score + weight * count / (count + damping), share + weight / whole)
        return found


index_of = lru_cache(maxsize=16)(Index)
