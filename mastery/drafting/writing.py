"""Writes a skill's activity: each part is checked and repaired once, and the last resort is a plain lesson."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from mastery.drafting import checking, composing, fallback, grounding
from mastery.drafting.brief import Brief, PlannedSkill
from mastery.drafting.confirming import TOLD
from mastery.drafting.grounding import Fact
from mastery.drafting.lesson import LONGEST_LINE, SLOTS, Drafted, Lesson, Question, Quotation, Slot
from mastery.drafting.writer import FEWEST_FACTS, FIRST_TIME, Again, Writer

__all__ = ["Drafted", "NotRedone", "redo", "write"]

T = TypeVar("T")
# Tries on other facts, after a question and its repair have failed.
SPARES = 6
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

    # Facts that have had the fewest tries, and the fewest questions, come first.
    wear = dict.fromkeys(_anchors(explanation, writer.key_facts), 0)
    questions: list[Question] = []
    asked: list[Fact] = []
    for number, slot in enumerate(SLOTS, 1):
        for spare in range(1 + SPARES):
            fact = min(wear, key=wear.__getitem__)
            # A plain question that is right is better than a situation that keeps failing.
            form = Slot("understand", "understand", slot.probe) if slot.task == "apply" and spare else slot
            ask = partial(writer.question, form, fact, explanation, questions)
            question = _checked(f"Question {number}", ask, problems, spare=bool(spare))
            wear[fact] += 2 if question else 1
            if question:
                break
        else:
            return None
        questions.append(question)
        asked.append(fact)
        progress(1 + number, PARTS)
    quotations = _quotations([fact for fact in dict.fromkeys(asked) if fact.cite], explanation)
    return Lesson(explanation=explanation, quotations=quotations, chart=chart, questions=questions)


def _anchors(explanation: Sequence[str], source: list[Fact]) -> list[Fact]:
    """What questions may rest on: the source's own words if there are enough, since the explanation may be wrong."""
    said = [Fact(text) for text in grounding.sentences("\n\n".join(explanation)) if grounding.is_statement(text)]
    return source if len(source) >= FEWEST_FACTS else [*source, *said]


def _quotations(asked: list[Fact], explanation: list[str]) -> list[Quotation]:
    """Nothing is asked that the lesson has not told. If it has told all, it quotes one fact that it put otherwise."""
    untold = [fact for fact in asked if all(grounding.share(fact.text, each) < TOLD for each in explanation)]
    quoted = untold or [fact for fact in asked if fact.text not in " ".join(explanation)][:1] or asked[:1]
    return [Quotation(text=fact.text, cite=fact.cite[:LONGEST_LINE]) for fact in quoted]


def _checked(
    name: str,
    attempt: Callable[[Again], tuple[T | None, list[str]]],
    problems: list[str],
    again: Again = FIRST_TIME,
    spare: bool = False,
) -> T | None:
    """The part, if it passes its checks at once or after a repair with the errors.

    A spare question is repaired only if its key is sound.
    """
    for _ in range(2):
        part, faults = attempt(again)
        if not faults:
            return part
        problems += [f"{name}: {fault}" for fault in faults]
        if spare and not set(faults) <= checking.OF_WRONG_ANSWERS:
            break
        again = Again(faults, again.instruction, again.before, part if isinstance(part, Question) else None)
    return None
