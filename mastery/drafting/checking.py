"""What is wrong with a part of a lesson. Each fault is worded so that a model can mend it, and a teacher read it."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from activities.engine import TurnFailed
from activities.grading import decide
from activities.llm import prompts
from activities.llm.gateway import RequestRefused
from mastery.drafting import asking, grounding
from mastery.drafting.lesson import Chart, Lesson, Question
from mastery.sources.reading import Excerpt

LEAST_GROUNDED = 0.35  # of an explanation's words that are in the source
LEAST_POINTS = 3
SAME = 0.8
LETTER_TOKENS = 4
POINTS_AWAY = re.compile(
    r"\b(?:the|this) (?:passage|material above|given fact|text above|example above)\b(?! of)"
    r"|\b(?:the|this) (?:\w+ )?fact\b(?! that)"
    r"|\b(?:in|from) the (?:text|material|example)\s*[?.,]|\bthe (?:text|material) (?:says|states)",
    re.IGNORECASE,
)
FORMULA = re.compile(r"\w+ ?= ?\w+(?: ?[-+*/×−] ?\w+)+")
CATCH_ALL = re.compile(r"(?:all|none|both) of (?:the above|these)", re.IGNORECASE)
BUCKETS = ["correct", "incorrect", "off_topic"]  # those of a step that is answered in own words
TOO_FEW, NONE_WRONG = "It needs two different wrong answers, both false.", "It needs a wrong answer, which is false."
TOO_SHORT = "The right answer is much longer than the wrong ones. Make them as long, and as exact."
OF_WRONG_ANSWERS = {TOO_FEW, NONE_WRONG, TOO_SHORT}
PICK = "The message states facts. Choose the category that answers the question according to those facts."


def of_explanation(paragraphs: Sequence[str], passages: Sequence[Excerpt]) -> list[str]:
    text, source = " ".join(paragraphs), " ".join(passage.text for passage in passages)
    if not any(map(grounding.is_statement, grounding.sentences(text))):
        return ["The explanation has no whole sentence."]
    if source and grounding.share(text, source) < LEAST_GROUNDED:
        return ["The explanation strays from the source. Keep to its facts, its terms and its language."]
    return []


def of_chart(chart: Chart | None, passages: Sequence[Excerpt]) -> list[str]:
    if chart is None or len(chart.points) < LEAST_POINTS:
        return [f"A chart needs a title and at least {LEAST_POINTS} figures from the source."]
    return [
        f"The source does not give {point.value:g} for “{point.label}”."
        for point in chart.points
        if not grounding.figure_in(point.label, point.value, passages)
    ]


def of_quotations(lesson: Lesson, passages: Sequence[Excerpt]) -> list[str]:
    missing = [each.text for each in lesson.quotations if not grounding.is_quoted(each.text, passages)]
    return [f"The source does not say “{text}”." for text in missing]


def of_wording(question: Question, others: Sequence[Question]) -> list[str]:
    """The faults that need no model to find."""
    wrong = [each.text for each in question.wrong]
    faults = {
        TOO_FEW: question.choices and len(wrong) < 2,
        NONE_WRONG: not question.choices and not wrong,
        "It refers to a text that the student cannot see.": POINTS_AWAY.search(question.text),
        "It repeats another question. Ask about something else.": any(_same(question, each) for each in others),
        "The question gives away its own answer.": gives_away(question.text, question, 1),
        "Each choice must be an answer in itself.": any(map(CATCH_ALL.match, [question.answer, *wrong])),
        TOO_SHORT: tells_by_length(question),
    }
    return [fault for fault, found in faults.items() if found]


def of_figures(question: Question, evidence: str) -> list[str]:
    """A model knows figures and formulas that the lesson has not given."""
    figures = grounding.numbers(question.answer)
    if figures and figures.isdisjoint(grounding.numbers(f"{question.text} {evidence}")):
        return ["The answer has a figure that the fact does not give. Ask about just what the fact says."]
    given = "".join(evidence.split())
    if any("".join(found.split()) not in given for found in FORMULA.findall(question.text)):
        return ["The question has a formula that the source does not give."]
    return []


def tells_by_length(question: Question) -> bool:
    longest = max((len(each.text) for each in question.wrong), default=0)
    return question.choices and len(question.answer) > 1.6 * longest + 15


def gives_away(text: str, question: Question, bar: float) -> bool:
    """Whether the text holds this share of the words that set the answer apart, and no wrong choice as fully."""
    said = grounding.stems(text)
    given = grounding.stems(question.text) if text != question.text else set()
    wrong = [grounding.stems(each.text) - given for each in question.wrong if question.choices]
    telling = grounding.stems(question.answer) - given - set().union(*wrong)
    return (
        bool(telling) and len(telling & said) >= bar * len(telling) and not any(each and each <= said for each in wrong)
    )


def of_key(question: Question, evidence: str) -> list[str]:
    """Has the grader mark the question: choices from the evidence alone, own words by the model answer."""
    try:
        return _of_choices(question, evidence) if question.choices else _of_own_words(question)
    except TurnFailed:
        return ["The grader could not mark it."]


def _of_choices(question: Question, evidence: str) -> list[str]:
    # In alphabetical order, so that the key's place says nothing.
    options = sorted([question.answer, *(each.text for each in question.wrong)])
    picked = decide(PICK, {}, options, evidence, question=question.text, roles=dict.fromkeys(options, "other")).option
    if picked != question.answer and _sat(question.text, options, evidence) != question.answer:
        return [f"By the source, “{picked}” could be right. Only the answer may be right."]
    return []


def _sat(question: str, options: list[str], evidence: str) -> str | None:
    """A second opinion, from the model as a student: the grader is apt to pick any choice whose words it has seen."""
    lettered = dict(zip(ascii_uppercase, options, strict=False))
    choices = "\n".join(f"{letter}. {option}" for letter, option in lettered.items())
    messages = prompts.messages("lesson_check", facts=evidence, question=question, choices=choices)
    try:
        reply = asking.ask("lesson_check", messages, LETTER_TOKENS, begin="Answer:")
    except RequestRefused:
        return None
    letter = re.match(r"(?:Answer)?\W*([A-Z])\b", reply)
    return lettered.get(letter[1]) if letter else None


def _of_own_words(question: Question) -> list[str]:
    def passes(answer: str) -> bool:
        instructions = f"Model answer: {question.answer}"
        return decide(instructions, {}, BUCKETS, answer, question=question.text).option == "correct"

    if not passes(question.solution):
        return ["The grader marks its own solution as wrong. Ask about just what the fact says."]
    if passes(wrong := question.wrong[0].text):
        return [f"The grader accepts the wrong answer “{wrong}”. It must be plainly false."]
    return []


def _same(one: Question, other: Question) -> bool:
    def alike(a: str, b: str) -> float:
        return 1 if a.casefold() == b.casefold() else min(grounding.share(a, b), grounding.share(b, a))

    asked = alike(one.text, other.text)
    return asked == 1 or (asked >= SAME / 2 and alike(one.answer, other.answer) >= SAME)
