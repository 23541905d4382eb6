"""The job that has instructions rewritten and then scores them. It stores each result, so another can carry on."""

import logging
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from activities import engine, grading, planning
from activities.engine.requests import Question
from activities.engine.state import STAND_IN_NAME
from activities.format import templates
from activities.format.definitions import Step
from activities.llm import usage
from activities.llm.gateway import CapReached, ModelUnavailable
from activities.llm.prompts import shorten
from activities.versions import load
from people.models import User
from rooms import leases
from rooms.database import OUTAGES, in_database
from rooms.models import Confirmation, Proposal, ProposalSource
from rooms.queues import PROPOSE
from rooms.review import access, asking
from rooms.review.plan import evidence

logger = logging.getLogger(__name__)

ENOUGH_TO_SCORE = 10
ANSWER_LIMIT = 400
NO_MODEL = gettext_noop("The model could not do this just now. Try again, or ask an administrator to check it.")


@dataclass(frozen=True)
class Score:
    tried: int
    before: int
    after: int

    @property
    def too_few(self) -> bool:
        return self.tried < ENOUGH_TO_SCORE


def score(proposal: Proposal) -> Score:
    marks = [mark for mark in proposal.marks if mark]
    return Score(len(marks), sum(before for before, _ in marks), sum(after for _, after in marks))


def of(teacher: User, now: access.Current) -> QuerySet[Proposal]:
    return Proposal.objects.filter(teacher=teacher, step__identity=now.row.identity).order_by("pk")


@transaction.atomic
def start(teacher: User, now: access.Current, instructions: str) -> None:
    """Does nothing if there are no misses, or one is already on its way."""
    found = evidence.split(teacher, now)
    if not found.shown or of(teacher, now).filter(status=Proposal.Status.WORKING).exists():
        return
    of(teacher, now).delete()
    proposal = Proposal.objects.create(
        teacher=teacher, step=now.row, before=instructions, kept_aside=[each.pk for each in found.kept_aside]
    )
    ProposalSource.objects.bulk_create(ProposalSource(proposal=proposal, answer=each.answer) for each in found.shown)
    PROPOSE.ring_on_commit(proposal.pk)


def work(proposal_id: int) -> None:
    leases.hold(PROPOSE.lease(proposal_id), partial(work_through, proposal_id))


def work_through(proposal_id: int) -> None:
    unfinished = Proposal.objects.filter(pk=proposal_id, status=Proposal.Status.WORKING)
    while proposal := in_database(unfinished.select_related("step__section").first):
        try:
            changes = _advance(proposal)
        except OUTAGES:
            raise  # The sweeper rings again.
        except planning.NoProposal as failure:
            changes = {"status": Proposal.Status.FAILED, "fault": str(failure)}
        except CapReached as cap:
            changes = {"status": Proposal.Status.FAILED, "fault": cap.notice}
        except Exception as error:  # Left unfinished, it would be tried, and paid for, again and again.
            logger.warning("A proposal failed: %s", error, exc_info=not isinstance(error, ModelUnavailable))
            changes = {"status": Proposal.Status.FAILED, "fault": NO_MODEL}
        in_database(partial(unfinished.filter(after=proposal.after).update, **changes))


def _advance(proposal: Proposal) -> dict[str, Any]:
    if not proposal.after:
        step, misses = in_database(_misses, proposal)
        with usage.charged_to(in_database(_only_class, proposal)):
            after = planning.propose(proposal.before, misses, question=step.question or "", buckets=step.buckets)
        return {"after": after, "model": planning.planner().model}
    if len(proposal.marks) == len(proposal.kept_aside):
        return {"status": Proposal.Status.READY}
    case = in_database(_case, proposal.kept_aside[len(proposal.marks)])
    mark = case and [_agrees(instructions, *case) for instructions in (proposal.before, proposal.after)]
    return {"marks": [*proposal.marks, mark]}


def _only_class(proposal: Proposal) -> int | None:
    """The class that all its misses came from, if there is one."""
    sources = proposal.sources.select_related("answer__run__room__assignment")
    classes = {source.answer.run.room.terms.school_class_id for source in sources}
    return classes.pop() if len(classes) == 1 else None


def _misses(proposal: Proposal) -> tuple[Step, list[dict[str, str]]]:
    decided = Confirmation.objects.filter(answer__in=proposal.sources.values("answer")).order_by("created")
    return load(proposal.step.section.version_id).activity.steps[proposal.step.key], [
        {"answer": shorten(text, ANSWER_LIMIT), "sorted_as": was, "should_be": bucket}
        for text, was, bucket in decided.values_list("answer__text", "was_bucket", "bucket")
    ]


def _case(confirmation_id: int) -> tuple[Step, Question, Confirmation] | None:
    found = Confirmation.objects.select_related(
        "answer__run__room__assignment", "answer__step", "answer__asked_question"
    )
    confirmation = found.filter(pk=confirmation_id).first()
    return (*asking.question_of(confirmation.answer), confirmation) if confirmation else None


def _agrees(instructions: str, step: Step, question: Question, confirmation: Confirmation) -> bool:
    """With no examples, since the answer is itself one of them."""
    filled = templates.for_model(instructions, templates.Names(question.metadata, {"username": STAND_IN_NAME}))
    try:
        with usage.charged_to(confirmation.answer.run.room.terms.school_class_id):
            grade = grading.grade(step, replace(question, instructions=filled), confirmation.answer.text)
    except engine.TurnFailed:
        return False
    return grade.bucket == confirmation.bucket
