"""Grading a step's earlier answers again, as a job whose findings wait for the teacher."""

import logging
from collections.abc import Collection
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_noop

from activities import engine, grading
from activities.engine.requests import Question
from activities.format.definitions import Step
from activities.llm import usage
from activities.llm.gateway import ModelUnavailable
from mastery.scoring import bucket_score
from people.models import User
from rooms import leases
from rooms.database import in_database
from rooms.models import Answer, Regrade, RegradeChange
from rooms.queues import REGRADE
from rooms.review import access, asking, examples, overriding
from rooms.review.asking import question_of

logger = logging.getLogger(__name__)

MOST = 2000  # The latest, in one regrade.
Case = tuple[Answer, Step, Question, list[grading.Example]]


def open_to_change(teacher: User, identity: UUID) -> QuerySet[Answer]:
    """Not what a teacher decided, nor what its author picked from the buttons that we offered."""
    answers = access.graded_for(teacher).filter(step__identity=identity, confirmation=None, is_program=False)
    return answers.exclude(~Q(added=""), grades__stage="rule")


@transaction.atomic
def start(teacher: User, identity: UUID) -> None:
    answer_ids = list(open_to_change(teacher, identity).order_by("-pk").values_list("pk", flat=True)[:MOST])
    regrade, _new = Regrade.objects.get_or_create(
        teacher=teacher, identity=identity, defaults={"answer_ids": answer_ids}
    )
    REGRADE.ring_on_commit(regrade.pk)


def work(regrade_id: int) -> None:
    leases.hold(REGRADE.lease(regrade_id), partial(work_through, regrade_id))


def work_through(regrade_id: int) -> None:
    """Each answer's finding is stored as it comes, so another worker can carry on."""
    unfinished = Regrade.objects.filter(pk=regrade_id, ready=False)
    while regrade := in_database(unfinished.select_related("teacher").first):
        if regrade.done == len(regrade.answer_ids):
            in_database(partial(unfinished.update, ready=True))
            return
        case = in_database(_next_case, regrade)
        try:
            with usage.charged_to(case[0].run.room.terms.school_class_id if case else None):
                grade = case and grading.grade(case[1], case[2], case[0].text, case[3])
        except ModelUnavailable as outage:
            in_database(partial(unfinished.update, notice=outage.notice))
            return  # The sweeper rings again.
        except engine.TurnFailed as failure:
            logger.warning("An answer could not be regraded: %s", failure)
            grade = None
        in_database(_store, regrade, case, grade)


def _next_case(regrade: Regrade) -> Case | None:
    """The newest instructions apply only to the same question, and only if they need nothing from the run."""
    found = open_to_change(regrade.teacher, regrade.identity).filter(pk=regrade.answer_ids[regrade.done])
    if not (answer := found.select_related("run__room__assignment", "step", "asked_question").first()):
        return None
    step, question = question_of(answer)
    if asking.varies(step) and not hasattr(answer, "asked_question"):
        return None
    circumstances = asking.circumstances(answer.run.version_id, step, question)
    now, step_id = access.current({regrade.identity})[regrade.identity], answer.step_id
    assert step_id is not None, "only a graded answer is regraded"
    if now.step.question == step.question and not (circumstances or asking.varies(now.step) or now.step.code):
        step_id, step, question = now.row.pk, now.step, asking.plain_question(now.version.pk, now.step)
    return answer, step, question, examples.usable(answer.run.room_id, step_id, step, circumstances)


@transaction.atomic
def _store(regrade: Regrade, case: Case | None, grade: grading.Grade | None) -> None:
    sure = bool(grade and grade.sure)
    here = Regrade.objects.filter(pk=regrade.pk, done=regrade.done)
    if not here.update(done=F("done") + 1, undecided=F("undecided") + int(not sure), notice=""):
        return
    if case and grade and sure:
        answer, step = case[:2]
        if grade.bucket != answer.bucket or answer.provisional:
            regrade.changes.create(
                answer=answer,
                was_bucket=answer.bucket,
                score=answer.activity_score if grade.bucket == answer.bucket else bucket_score(step, grade.bucket),
                grade={name: getattr(grade, name) for name in overriding.HOW},
            )


def asked_differently(regrade: Regrade, now: access.Current) -> int:
    """How many of its answers were to another question than the step now asks."""
    return Answer.objects.filter(pk__in=regrade.answer_ids).exclude(step__question=now.row.question).count()


def changes_of(regrade: Regrade) -> QuerySet[RegradeChange]:
    """Less any whose answer has been decided or changed since."""
    still_open = open_to_change(regrade.teacher, regrade.identity)
    return regrade.changes.filter(answer__in=still_open, answer__bucket=F("was_bucket")).order_by("pk")


def apply(regrade: Regrade, left_alone: Collection[int] = ()) -> int:
    """Gives the number changed. Each has its own transaction, so that a long list holds up no room."""
    changes = changes_of(regrade).exclude(pk__in=left_alone).select_related("answer__run")
    changed = sum(_apply_one(regrade.teacher, change) for change in changes)
    regrade.delete()
    return changed


@transaction.atomic
def _apply_one(teacher: User, change: RegradeChange) -> bool:
    answer = overriding.locked(change.answer)
    if hasattr(answer, "confirmation") or answer.bucket != change.was_bucket:
        return False
    changed = change.grade["bucket"] != answer.bucket
    # An appeal still wants a teacher, unless this gives what it asked for.
    raised = (change.score or 0) > (answer.activity_score or 0)
    appealed = None if raised else answer.appealed
    overriding.replace_grade(answer, change.grade, score=change.score, provisional=False, appealed=appealed)
    if changed:
        overriding.tell(answer, overriding.new_mark(answer.score))
    overriding.record(teacher, gettext_noop("Regraded an answer"), answer, change.was_bucket)
    return True
