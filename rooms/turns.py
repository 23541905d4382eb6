"""The job that applies a run's waiting answers: compute first, then commit if the run has not changed."""

import logging
from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from activities import engine, grading
from activities.llm import usage
from activities.llm.gateway import ModelUnavailable
from activities.programs import TestsCannotRun
from activities.versions import Playable, load
from rooms import judging, leases, runs
from rooms.courses import practice
from rooms.database import OUTAGES, in_database
from rooms.models import Answer, Run
from rooms.posting import announce
from rooms.prepared import Prepared
from rooms.queues import PLAY, note_failure
from rooms.unsure import asking

logger = logging.getLogger(__name__)


def play(run_id: int) -> None:
    leases.hold(PLAY.lease(run_id), partial(apply_waiting, run_id))


def apply_waiting(run_id: int) -> None:
    while waiting := in_database(_waiting, run_id):
        answer, playable, first = waiting[0]
        try:
            if not settle(answer, partial(_take_turn, answer, playable, first)):
                return
        except runs.Overtaken:
            continue
        if len(waiting) == 1:
            return  # Any later answer has rung for itself.


def settle(answer: Answer, work: Callable[[], None]) -> bool:
    """Do an answer's work, or tell its author why not. False if it still waits, for the sweeper to ring again."""
    try:
        with usage.charged_to(answer.run.room.terms.school_class_id):
            work()
    except (ModelUnavailable, TestsCannotRun) as outage:
        if outage.notice != answer.notice:
            in_database(_set_aside, [answer], Answer.Status.WAITING, outage.notice)
        return False
    except engine.TurnFailed as failure:
        in_database(_set_aside, [answer], Answer.Status.FAILED, failure.notice, failure.detail)
    except (runs.Overtaken, *OUTAGES):
        raise  # The answer is still waiting, and the database may come back.
    except Exception as error:
        logger.exception("Answer %s could not be applied", answer.pk)
        note_failure(PLAY.function, answer.run_id, error)
        notice = _("Something went wrong with that turn. No attempt was used.")
        in_database(_set_aside, [answer], Answer.Status.FAILED, notice, type(error).__name__)
    return True


@Prepared
def _unsettled(run_id: int) -> QuerySet[Answer]:
    found = Answer.objects.filter(run=run_id, status__in=[Answer.Status.WAITING, Answer.Status.UNSURE], asked_in="")
    return found.select_related("run__room__assignment__school_class", "author", "message").order_by("pk")


def _waiting(run_id: int) -> list[tuple[Answer, Playable, Answer | None]]:
    """Answers to the question now being asked, in order of arrival, each with any unsure one that it follows.

    Answers to any other question are marked late.
    """
    late, current = [], []
    unsure: dict[int, Answer] = {}
    for answer in _unsettled(run_id):
        gone = answer.run.status != Run.Status.PLAYING or answer.seen < answer.run.asked_at
        if answer.status == Answer.Status.UNSURE:
            if not (gone or answer.message.hidden):
                unsure[answer.author_id] = answer
        elif gone:
            late.append(answer)
        else:
            current.append((answer, load(answer.run.version_id), unsure.get(answer.author_id)))
    if late:
        _set_aside(late, Answer.Status.LATE)
    return current


@transaction.atomic
def _set_aside(answers: list[Answer], status: str, notice: str = "", fault: str = "") -> None:
    still_waiting = Answer.objects.filter(pk__in=[answer.pk for answer in answers], status=Answer.Status.WAITING)
    if still_waiting.update(status=status, notice=notice, fault=fault) == len(answers):
        for answer in answers:
            answer.status, answer.notice = status, notice
        announce(answers[0].run.room_id, [answer.message for answer in answers])


def _take_turn(answer: Answer, playable: Playable, first: Answer | None) -> None:
    judged = judging.judge(answer, playable, answer.run.state, first)
    if not (judged.grade.sure or first) and (doubt := asking.doubt(playable.activity, judged.heard, judged.grade)):
        in_database(asking.ask, answer, doubt)
        return
    shares_attempt = answer.seen < answer.run.missed_at
    in_database(commit, answer, first, *judging.work_out(answer, playable, judged, shares_attempt=shares_attempt))


@transaction.atomic
def commit(
    answer: Answer, first: Answer | None, outcome: judging.Outcome, grade: grading.Grade, turn: engine.Turn
) -> None:
    runs.record(answer.run, turn, answer)
    judging.store_grade(answer, outcome, grade)
    if first:
        asking.close(first)
    if answer.run.purpose:
        practice.after_turn(answer)


def read_ahead(run_id: int) -> None:
    """Have the built-in model read the question while the student is reading it too."""
    run = in_database(Run.objects.filter(pk=run_id).select_related("room__assignment").get)
    activity = in_database(load, run.version_id).activity
    if (prompt := engine.prompt(activity, run.state)) and not activity.steps[prompt.question.step].code:
        with usage.charged_to(run.room.terms.school_class_id):
            grading.warm(prompt.question)
