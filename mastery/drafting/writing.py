"""Writes a skill's activity: each part is checked and repaired once, and the last resort is a plain lesson."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from typing import TypeVar

from mastery.drafting import checking, composing, fallback, grounding
from mastery.drafting.brief import Brief, PlannedSkill
from mastery.drafting.grounding import Fact
from mastery.drafting.lesson import LONGEST_LINE, SLOTS, Drafted, Lesson, Question, Quotation, Slot
from mastery.drafting.writer import FIRST_TIME, Again, Writer

__all__ = ["Drafted", "NotRedone", "redo", "write"]

T = TypeVar("T")
# Questions in a lesson that may be dropped after their repair, for one on another fact.
SPARES = 3
PARTS = 1 + len(SLOTS)


class NotRedone(ValueError):
    """The step stays as it was. The message says why, and is fit to show to the teacher."""


def write(
    skill: PlannedSkill, brief: Brief, progress: Callable[[int, int], object] = lambda done, total: None
) -> Drafted:
    """Raises ModelUnavailable. `progress` is called between parts, and may raise to stop the work."""
    problems: list[str] = []
    progress(0, PARTS)
    if lesson := _lesson(Writer(skill, brief), problems, progress):
        source, files = composing.compose(lesson, skill, brief)
        if not (faults := checking.of_quotations(lesson, skill.passages) + composing.faults(source)):
            return Drafted(lesson, source, files, "repaired" if problems else "first", problems)
        problems += faults
    lesson = fallback.plain(skill)
    source, files = composing.compose(lesson, skill, brief, fallback=True)
    progress(PARTS, PARTS)
    return Drafted(lesson, source, files, "fallback", problems + composing.faults(source))


def redo(skill: PlannedSkill, brief: Brief, lesson: Lesson, step_key: str, instruction: str) -> Drafted:
    """The lesson with one step written again. Raises NotRedone, or ModelUnavailable."""
    writer, part = Writer(skill, brief), composing.part_at(lesson, step_key)
    instruction = grounding.flat(instruction) or "Write a different one."
    problems: list[str] = []
    change: dict[str, object] = {}
    if part == "explanation":
        again = Again(instruction=instruction, before=" ".join(lesson.explanation))
        if explanation := _checked("Explanation", writer.explanation, problems, again):
            change = {"explanation": explanation}
    elif part == "chart":
        again = Again(instruction=instruction, before=lesson.chart.title if lesson.chart else "")
        if chart := _checked("Chart", writer.chart, problems, again):
            change = {"chart": chart}
    elif isinstance(part, int):
        questions = list(lesson.questions)
        old = questions.pop(part)
        task = "explain" if not old.choices else "apply" if old.level == "apply" else "understand"
        taught = [*lesson.explanation, *(each.text for each in lesson.quotations)]
        known = writer.facts or [Fact(text) for text in grounding.sentences("\n\n".join(taught))]
        fact = grounding.closest(f"{instruction} {old.solution}", known or [Fact(old.answer)])[0]
        fact = Fact(fact.text[:LONGEST_LINE], fact.cite)
        ask = partial(writer.question, Slot(task, old.level, old.probe), fact, taught, questions)
        if new := _checked(f"Question {part + 1}", ask, problems, Again(instruction=instruction, before=old.text)):
            change = {"questions": [*questions[:part], new, *questions[part:]]}
    else:
        raise NotRedone("That step was not written by the model, so it cannot be written again.")
    if not change:
        raise NotRedone(f"The new step failed its checks, so the old one stays. {problems[-1]}")
    lesson = lesson.model_copy(update=change)
    source, files = composing.compose(lesson, skill, brief, fallback=lesson.fallback)
    if faults := composing.faults(source):
        raise NotRedone(f"The new step failed its checks, so the old one stays. {faults[0]}")
    return Drafted(
        lesson, source, files, "fallback" if lesson.fallback else "repaired" if problems else "first", problems
    )


def _lesson(writer: Writer, problems: list[str], progress: Callable[[int, int], object]) -> Lesson | None:
    if not (explanation := _checked("Explanation", writer.explanation, problems)):
        return None
    chart = None
    if writer.skill.kind == "chart" and writer.figures():
        chart = _checked("Chart", writer.chart, problems)
    elif writer.skill.kind == "mix":  # which has a chart only if one comes easily
        chart = writer.chart()[0]
    progress(1, PARTS)

    statements = [fact for fact in writer.facts if grounding.is_statement(fact.text)]
    quotable = grounding.closest(f"{writer.about} {explanation[0]}", statements)
    quoted, facts = quotable[:1], cycle(_anchors(explanation, quotable))
    questions: list[Question] = []
    spares = SPARES
    for number, slot in enumerate(SLOTS, 1):
        name, fact = f"Question {number}", next(facts)
        question = _checked(name, partial(writer.question, slot, fact, explanation, questions), problems)
        while question is None and spares:
            spares, fact = spares - 1, next(facts)
            question = _checked(name, partial(writer.question, slot, fact, explanation, questions), problems, tries=1)
        if question is None:
            return None
        questions.append(question)
        # Nothing is asked that the lesson has not told.
        quoted += [fact] if fact.cite and fact not in quoted else []
        progress(1 + number, PARTS)
    quotations = [Quotation(text=fact.text, cite=fact.cite[:LONGEST_LINE]) for fact in quoted[-len(SLOTS) :]]
    return Lesson(explanation=explanation, quotations=quotations, chart=chart, questions=questions)


def _anchors(explanation: Sequence[str], source: Sequence[Fact]) -> list[Fact]:
    """A different fact for each question. The source's own words come first, since the explanation may be wrong.

    Those that the explanation retells are best, because they are on the skill and have been taught.
    """
    retold = grounding.closest(" ".join(explanation), source)
    said = [Fact(text) for text in grounding.sentences("\n\n".join(explanation)) if grounding.is_statement(text)]
    return retold if len(retold) >= len(SLOTS) else [*retold, *said]


def _checked(
    name: str,
    attempt: Callable[[Again], tuple[T | None, list[str]]],
    problems: list[str],
    again: Again = FIRST_TIME,
    tries: int = 2,
) -> T | None:
    """The part, if it passes its checks at once or after a repair with the errors."""
    for _ in range(tries):
        part, faults = attempt(again)
        if not faults:
            return part
        problems += [f"{name}: {fault}" for fault in faults]
        asked = [f"It asked: {part.text}"] if isinstance(part, Question) else []
        again = Again([*asked, *faults], again.instruction, again.before)
    return None
