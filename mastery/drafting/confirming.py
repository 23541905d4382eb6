"""Holds the built-in model to the source. It is often wrong, so only what follows from the source's words is kept.

The entailment model seldom confirms what is false, but often misses what is true. That would cost a stronger model
its examples and worked answers, so it is not asked about those.
"""

import re
from collections.abc import Sequence
from math import exp

from mastery.drafting import asking, choosing, grounding
from mastery.drafting.grounding import Fact
from mastery.drafting.lesson import LONGEST_PARAGRAPH, Question

CONFIRMED, DENIED = 0.85, -0.25
TOLD = 0.6  # of a fact's words, in a sentence that retells it
PARAGRAPH = 360  # characters
CLAUSE_END = re.compile(r"(?<=[;:.]) ")
# What a sentence gives as a reason: the words after "because", or before "so".
REASON = re.compile(
    r"\b(?:because|since|due to|caused by|in response to|so that|in order to)\b([^,.;]+)"
    r"|([^.;]+), (?:and )?(?:so|therefore|which (?:makes|means|causes))\b",
    re.IGNORECASE,
)
FIELD = re.compile(r" in (?:computer )?\w+\?$")
WHY = re.compile(r"\bwhy\b|\bwhat causes\b", re.IGNORECASE)
# Such a hint claims nothing, so it cannot be false.
PROMPTING = re.compile(r"(?:Think|Imagine|Picture|Consider) .*|.*\?")


def applies(language: str) -> bool:
    """The entailment model reads only English."""
    from activities.grading import entailment

    return asking.model().builtin and language in ("", "English") and entailment.reader(wait=True) is not None


def follows(premise: str, claim: str) -> float | None:
    """From 1 if it follows to -1 if it is contradicted. None if the two are too long to be read."""
    from activities.grading import entailment

    reader = entailment.reader(wait=True)
    reading = reader and reader.read(premise, claim)
    if not reading:
        return None
    entailed, neutral, contradicted = map(exp, reading.logits)
    return (entailed - contradicted) / (entailed + neutral + contradicted)


def retold(paragraphs: Sequence[str], facts: Sequence[Fact]) -> list[str]:
    """The facts in their order, each in the model's words if those are confirmed and whole, or else in its own."""
    told: dict[Fact, list[str]] = {fact: [] for fact in facts}
    for sentence in grounding.sentences("\n\n".join(paragraphs)):
        fact = grounding.closest(sentence, facts)[0]
        can_stand = told[fact] or not choosing.LEANS_BACK.match(sentence)
        if can_stand and _support(fact.text, sentence) >= CONFIRMED:
            told[fact].append(sentence)
    made: list[str] = []
    for fact, sentences in told.items():
        text = " ".join(sentences)
        text = text if len(text) <= LONGEST_PARAGRAPH and grounding.share(fact.text, text) >= TOLD else fact.text
        if made and len(made[-1]) + len(text) < PARAGRAPH:
            made[-1] += f" {text}"
        else:
            made.append(text)
    return made


def reasons(fact: Fact) -> list[str]:
    return ["".join(found) for found in REASON.findall(fact.text)]


def of_answer(question: Question, fact: Fact) -> list[str]:
    # The entailment model takes any two things that a sentence says for cause and effect.
    if WHY.search(question.text) and not any(grounding.share(each, question.answer) >= 0.5 for each in reasons(fact)):
        return ["The source does not give that as the reason. Ask what or how."]
    if _support(fact.text, _claim(question, question.answer, fact)) < CONFIRMED:
        return ["Its answer goes beyond the source. Ask something simpler, in the same terms as the source."]
    return []


def trimmed(question: Question, fact: Fact, others: Sequence[Fact]) -> Question:
    """With only the wrong answers that the fact tells against, since one that it is silent on may be right too."""

    def is_false(answer: str) -> bool:
        claim = _claim(question, answer, fact)
        rivals = grounding.closest(claim, others)[:2]
        return _support(fact.text, claim) <= DENIED and all(_support(each.text, claim) < -DENIED for each in rivals)

    wrong = [each for each in question.wrong if is_false(each.text)]
    hint = question.hint if PROMPTING.fullmatch(question.hint) else ""
    return question.model_copy(update={"wrong": wrong, "hint": hint, "solution": ""})


def _claim(question: Question, answer: str, fact: Fact) -> str:
    """Without a closing "in astronomy", which one sentence of the source seldom bears out."""
    field = FIELD.search(question.text)
    asked = question.text if not field or grounding.share(field[0], fact.text) else f"{question.text[: field.start()]}?"
    return f"{asked} {answer}"


def _support(premise: str, claim: str) -> float:
    if (support := follows(premise, claim)) is None:
        clause = grounding.closest(claim, [Fact(text) for text in CLAUSE_END.split(premise)])[0]
        support = follows(clause.text, claim)
    return support or 0
