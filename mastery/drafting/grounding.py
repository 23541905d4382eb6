"""Finds what a source says: its sentences, and those that bear on a claim. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mastery.sources.reading import Excerpt

SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\b[A-Z]\.)\s+(?=[^a-z\s])|(?<=[。！？])|\n\s*\n|\n(?=[-*•] )"
)
# Fenced, or typed at a prompt in a manual. Prose after > is a quotation.
LISTING = re.compile(
    r"```(?s:.*?)(?:```|\Z)|(?:^[>$] (?![A-Z*_][^\n]*[a-z]{2} [a-z]+ [a-z]+ )[^\n]+\n?)+", re.MULTILINE
)
# Chinese and Japanese have no spaces, so each character counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")
STEM = 5
BEARS = 0.5  # of the best passage's bearing on a skill
SHORTEST, LONGEST = 30, 500
COMMON = {
    "English": "the and of to is that are with for from this which when what how why does can will its not you they "
    "has have was were been shall any all each their there than then into also about because think such may but",
    "Spanish": "el los las que del una por con para es y se como su más",
    "French": "le les des est une et du dans qui pour sur au que pas sont",
    "German": "der die das und ist nicht ein eine von mit den zu im sich wird",
    "Italian": "il che di della per una sono gli non è nel dei più delle",
    "Portuguese": "os que não uma do da em para com são dos é ao pelo",
}
STOP = frozenset(" ".join(COMMON.values()).split())


@dataclass(frozen=True)
class Fact:
    text: str
    cite: str = ""  # empty unless these are the source's own words


def flat(text: str) -> str:
    return " ".join(text.split())


def stems(text: str) -> set[str]:
    words = (word for word in WORD.findall(text.casefold()) if word not in STOP)
    return {word.removesuffix("s")[:STEM] for word in words if len(word) > 2 or not (word.isascii() and word.isalpha())}


def share(text: str, within: str) -> float:
    """How many of the text's words are in the other, from 0 to 1."""
    own = stems(text)
    return len(own & stems(within)) / len(own) if own else 0


def language(text: str) -> str:
    """Empty if it cannot be told. A small model keeps to a language far better when it is named."""
    words = WORD.findall(text.casefold())
    counts = {name: sum(map(set(common.split()).__contains__, words)) for name, common in COMMON.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > len(words) / 12 else ""


def sentences(text: str) -> list[str]:
    pieces = SENTENCE_END.split(LISTING.sub("\n\n", text))
    return [sentence for piece in pieces if (sentence := flat(piece).lstrip("-*•> "))]


def is_statement(sentence: str) -> bool:
    """Whether it reads as a whole sentence of prose, unlike a heading, a table or a line of code."""
    letters = sum(character.isalpha() or character == " " for character in sentence)
    return (
        len(sentence.encode()) >= SHORTEST
        and len(sentence) <= LONGEST
        and sentence[-1] in ".!。"
        and letters > 0.7 * len(sentence)
        and not sentence[0].islower()
    )


def facts(passages: Sequence[Excerpt]) -> list[Fact]:
    found = {text: Fact(text, passage.cite) for passage in passages for text in sentences(passage.text)}
    return list(found.values())


def closest(claim: str, among: Sequence[Fact]) -> list[Fact]:
    """The facts in order of how much of the claim they hold."""
    wanted = stems(claim)
    return sorted(among, key=lambda fact: -len(wanted & (own := stems(fact.text))) / (len(own) + 20))


def within(passages: Sequence[Excerpt], about: str, characters: int) -> list[Excerpt]:
    """The passages that bear most on a skill and fit, in their own order."""
    title = about.partition("\n")[0]

    def bearing(passage: Excerpt) -> float:
        return share(about, f"{passage.heading} {passage.text}") + share(title, passage.heading) / 2

    kept: list[Excerpt] = []
    for passage in sorted(passages, key=bearing, reverse=True):
        # A small model teaches whatever it is shown, so it is better shown less.
        if not kept or (len(passage.text) <= characters and bearing(passage) >= BEARS * bearing(kept[0])):
            kept.append(passage)
            characters -= len(passage.text)
    return [passage for passage in passages if passage in kept]


def is_quoted(text: str, passages: Sequence[Excerpt]) -> bool:
    return any(flat(text) in flat(passage.text) for passage in passages)


def numbers(text: str) -> set[float]:
    """Each number, read both ways: 1,250 is over a thousand in English, and little more than one in French."""
    found: set[float] = set()
    for sign, written in re.findall(r"((?<![\w.])[-−])?(\d+(?:[.,]\d+)*)", text):
        for thousands, point in (",.", ".,"):
            if re.fullmatch(rf"(\d+|\d{{1,3}}(\{thousands}\d{{3}})+)(\{point}\d+)?", written):
                found.add(float(written.replace(thousands, "").replace(point, ".")) * (-1 if sign else 1))
    return found


def figure_in(label: str, value: float, passages: Sequence[Excerpt]) -> Excerpt | None:
    """The passage that has this figure in the same sentence or line as its label."""
    for passage in passages:
        rows = [piece for line in passage.text.splitlines() for piece in sentences(line)]
        for piece in (*filter(is_statement, sentences(passage.text)), *rows):
            if value in numbers(piece) and (share(label, piece) >= 0.5 or f" {label} " in f" {piece} "):
                return passage
    return None
