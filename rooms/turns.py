"""The job that applies a run's waiting answers: compute first, then commit if the run has not changed."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from activities import engine, grading
from activities.llm.gateway import ModelUnavailable
from activities.programs import TestsCannotRun
from activities.versions import Playable, load
from activities.world import real_world
from mastery.scoring import bucket_score
from rooms import leases, runs
from rooms.database import OUTAGES, in_database
from rooms.models import Answer, Grade, Run
from rooms.posting import announce
from rooms.queues import PLAY

logger = logging.getLogger(__name__)

Outcome = dict[str, object]  # What grading sets on an answer.


def play(run_id: int) -> None:
    leases.hold(PLAY.lease(run_id), partial(apply_waiting, run_id))


def apply_waiting(run_id: int) -> None:
    while waiting := in_database(_waiting, run_id):
        answer, playable = waiting[0]
        try:
            if not settle(answer, partial(_take_turn, answer, playable)):
                return
        except runs.Overtaken:
            continue
        if len(waiting) == 1:
            return  # Any later answer has rung for itself.


def settle(answer: Answer, work: Callable[[], None]) -> bool:
    """Do an answer's work, or tell its author why not. False if it still waits, for the sweeper to ring again."""
    try:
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
        notice = _("Something went wrong with that turn. No attempt was used.")
        in_database(_set_aside, [answer], Answer.Status.FAILED, notice, type(error).__name__)
    return True


def _waiting(run_id: int) -> list[tuple[Answer, Playable]]:
    """Answers to the question now being asked, in order of arrival. Any others are marked late."""
    found = Answer.objects.filter(run=run_id, status=Answer.Status.WAITING, asked_in="")
    late, current = [], []
    for answer in found.select_related("run", "author", "message").order_by("pk"):
        if answer.run.status != Run.Status.PLAYING or answer.seen < answer.run.asked_at:
            late.append(answer)
        else:
            current.append((answer, load(answer.run.version_id)))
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


def _take_turn(answer: Answer, playable: Playable) -> None:
    shares_attempt = answer.seen < answer.run.missed_at
    in_database(_commit, answer, *work_out(answer, playable, answer.run.state, shares_attempt=shares_attempt))


def work_out(
    answer: Answer, playable: Playable, state: engine.State, *, shares_attempt: bool = False
) -> tuple[Outcome, grading.Grade, engine.Turn]:
    """Grade an answer and play its bucket, storing nothing."""
    activity = playable.activity
    world = real_world(activity)
    heard = engine.hear(activity, state, answer.text, str(answer.author), world)
    step = activity.steps[heard.question.step]
    grade = grading.grade(step, heard.question, answer.text)
    turn = engine.apply(activity, heard, grade.bucket, world, shares_attempt=shares_attempt)
    outcome: Outcome = {
        "status": Answer.Status.DONE,
        "notice": "",
        "asked_in": "",
        "step_id": playable.step_ids[step.key],
        "visit": state.visit,
        "bucket": grade.bucket,
        "score": None if turn.blocked else bucket_score(step, grade.bucket, stayed=turn.missed or not turn.entered),
        "used_attempt": turn.used_attempt,
        "tests": grade.tests,
    }
    return outcome, grade, turn


@transaction.atomic
def _commit(answer: Answer, outcome: Outcome, grade: grading.Grade, turn: engine.Turn) -> None:
    runs.record(answer.run, turn, answer)
    store_grade(answer, outcome, grade)


def store_grade(answer: Answer, outcome: Outcome, grade: grading.Grade) -> None:
    """In the caller's transaction, and only once."""
    if not Answer.objects.filter(pk=answer.pk, status=Answer.Status.WAITING).update(**outcome):
        raise runs.Overtaken
    for field, value in outcome.items():
        setattr(answer, field, value)
    Grade.objects.create(answer=answer, **{name: value for name, value in asdict(grade).items() if name != "tests"})


def read_ahead(run_id: int) -> None:
    """Have the built-in model read the question while the student is reading it too."""
    run = in_database(Run.objects.filter(pk=run_id).get)
    activity = in_database(load, run.version_id).activity
    if (prompt := engine.prompt(activity, run.state)) and not activity.steps[prompt.question.step].code:
        grading.warm(prompt.question)
