"""Asking a student once what they meant, and reading their reply together with what they first said."""

from dataclasses import dataclass

from django.db import transaction

from activities import engine, grading
from activities.engine.state import Heard
from activities.format.definitions import Activity, Step
from mastery.scoring import can_be_passed
from rooms import runs
from rooms.models import Answer, Run
from rooms.posting import amend, announce, take_places
from rooms.unsure import menus

SAID_ENOUGH = engine.LONGEST_ANSWER // 5  # Characters, after which saying more would not help.


@dataclass(frozen=True)
class Doubt:
    """With nothing offered, the student is asked to say more."""

    offered: list[list[str]]


def doubt(activity: Activity, heard: Heard, grade: grading.Grade) -> Doubt | None:
    """What to ask about an unsure grade, or None if asking makes no sense."""
    step = activity.steps[heard.question.step]
    if grade.bucket == "set_language":
        return None  # They may not be able to read what we would ask.
    if not can_be_passed(step):
        offered = menus.options(activity, heard, grade.probabilities)
        return Doubt(offered) if offered else None
    # A script expects one answer, and may not be able to read two joined.
    if step.pre_script or step.processing_script or len(heard.answer) > SAID_ENOUGH:
        return None
    return Doubt([])


@transaction.atomic
def ask(answer: Answer, asked: Doubt) -> None:
    """The run does not move, so nothing is spent and nobody else in the room is held up."""
    take_places(answer.run.room_id, 0)
    unmoved = Run.objects.filter(pk=answer.run_id, revision=answer.run.revision)
    waiting = Answer.objects.filter(pk=answer.pk, status=Answer.Status.WAITING, run__in=unmoved)
    if not waiting.update(status=Answer.Status.UNSURE, notice="", offered=asked.offered):
        raise runs.Overtaken
    answer.status, answer.notice, answer.offered = Answer.Status.UNSURE, "", asked.offered
    announce(answer.run.room_id, [answer.message])


def together(step: Step, first: Answer, reply: str) -> tuple[str, str | None]:
    """The words to play, and their bucket if a pressed button has decided it."""
    if pressed := dict(first.offered).get(reply):
        return first.text, pressed
    # Any other reply to a menu is a fresh choice, and so is one that the step's own rules recognise.
    if first.offered or engine.decide_by_rule(step, reply) is not None:
        return reply, None
    return f"{first.text}\n{reply}", None


def apart(text: str, added: str) -> tuple[str, str]:
    """What was first said, and the reply if `together` joined one to it."""
    first = text.removesuffix(f"\n{added}") if added else text
    return first, added if first != text else ""


def close(first: Answer) -> None:
    """In the transaction that applies the reply."""
    Answer.objects.filter(pk=first.pk).update(status=Answer.Status.CONTINUED)
    amend(first.message)
