"""Chooses the facts that a lesson teaches, from a source's own sentences."""

import re
from collections.abc import Callable, Iterator, Sequence

from mastery.drafting import grounding
from mastery.drafting.grounding import Fact
from mastery.drafting.lesson import LONGEST_PARAGRAPH
from mastery.sources.reading import Excerpt

# Such a sentence means little without the one before it.
LEANS_BACK = re.compile(
    r"(?:this|these|that|those|it(?! is \w+ (?:to|that))|its|they|their|he|she|such|but|however|thus|so|then|here"
    r"|finally|when (?:this|that)|if (?:they|so|not)|hence|therefore|otherwise|instead|also|and|or|some of"
    r"|for (?:example|instance)|in (?:this|that|other|either)|the (?:same|former|latter|other|second)"
    r"|the (?:result|value|effect) is|est[aoe]s?|eso|pero|sin embargo|por (?:eso|ejemplo))\b",
    re.IGNORECASE,
)
# Such a sentence speaks of the document, which the student does not have.
LOOKS_ELSEWHERE = re.compile(
    r"\b(?:see|in) (?:also |the )?(?:section|chapter|figure|table|appendix|page|slide)\b|\bpage \d|https?://|\]\("
    r"|\b(?:this|next|previous) (?:section|chapter|book|handbook|manual|document)\b|\bthese notes\b"
    r"|\b(?:above|below|later|earlier)[.,:)]|\bthe following (?:table|figure|list)|\b(?:we|I)(?: will| shall|'ll)\b",
    re.IGNORECASE,
)
DEBRIS = re.compile(r" \| |[,.] \.$")  # of a table or a formula
# Praise of a subject gives nothing to ask about.
PRAISE = re.compile(r"\b(?:powerful|paramount|sophisticated|fascinating|interesting|amazing|wonderful|versatile)\b")
FEWEST_WORDS, LONGEST_FACT = 8, 480
UNUSABLE = (LOOKS_ELSEWHERE, DEBRIS, PRAISE)
BEARS = 0.6  # of the best fact's bearing on the skill


def key_facts(passages: Sequence[Excerpt], about: str, least: int, most: int) -> list[Fact]:
    """Those that bear most on the skill come first. Each can be understood alone."""
    closeness = _closeness_to(about)
    bearing = {
        fact: closeness(fact.text) + closeness(f"{passage.heading}\n{passage.text}") - len(fact.text) / 4000
        for passage in passages
        for fact in _standing_alone(passage)
    }
    ranked = sorted(bearing, key=lambda fact: -bearing[fact])
    return ranked[:least] + [fact for fact in ranked[least:most] if bearing[fact] >= BEARS * bearing[ranked[0]]]


def in_order(facts: Sequence[Fact], passages: Sequence[Excerpt]) -> list[Fact]:
    whole = grounding.flat(" ".join(passage.text for passage in passages))
    return sorted(facts, key=lambda fact: whole.find(fact.text))


def examples(passages: Sequence[Excerpt]) -> Iterator[str]:
    """The source's listings, each under the sentence that leads up to it."""
    for passage in passages:
        for listing in grounding.LISTING.finditer(passage.text):
            lead = next(reversed(grounding.sentences(passage.text[: listing.start()])), "")
            code = re.sub(r"^```.*\n?", "", listing[0], flags=re.MULTILINE).strip()
            whole = listing[0].count("```") != 1 and not passage.text[listing.end() :].lstrip()[:1].islower()
            if (
                whole
                and code
                and len(lead + code) < LONGEST_PARAGRAPH / 2
                and _is_usable(lead := lead.rstrip(".:") + ".")
            ):
                yield f"{lead[:-1]}:\n\n```\n{code}\n```"


def _standing_alone(passage: Excerpt) -> Iterator[Fact]:
    whole, runs = grounding.flat(passage.text), [""]
    for sentence in grounding.sentences(passage.text):
        joined = f"{runs[-1]} {sentence}"
        if not LEANS_BACK.match(sentence):
            runs.append(sentence)
        elif runs[-1] and len(joined) <= LONGEST_FACT and joined in whole and _is_usable(joined):
            runs[-1] = joined
        else:
            runs.append("")
    return (Fact(text, passage.cite) for text in runs if _is_usable(text))


def _is_usable(text: str) -> bool:
    long_enough = len(grounding.WORD.findall(text)) >= FEWEST_WORDS
    return long_enough and grounding.is_statement(text) and not any(each.search(text) for each in UNUSABLE)


def _closeness_to(about: str) -> Callable[[str], float]:
    from activities.grading.embedding import encoder

    if model := encoder():
        return lambda text: float(model.vector(about) @ model.vector(text))
    return lambda text: grounding.share(about, text)
