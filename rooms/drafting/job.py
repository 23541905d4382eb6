"""The job that proposes an outline or writes one activity. Each result is stored, so another worker can carry on."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from activities.llm import stopping
from activities.llm.gateway import CapReached, ModelUnavailable, RequestRefused
from mastery.drafting import outlining, writing
from mastery.drafting.brief import Brief, Plan
from mastery.drafting.lesson import Lesson
from mastery.sources import storing
from rooms import abandoning, leases
from rooms.database import OUTAGES, in_database
from rooms.drafting import keeping
from rooms.models import Drafting
from rooms.queues import DRAFT, note_failure

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 1
BETWEEN_TRIES = timedelta(seconds=30)
MOST_OUTAGES = 40
REFUSED = gettext_noop("The model refused this text. It may be too long for the model, or caught by its filter.")
BROKE = gettext_noop("Something went wrong while drafting. The server’s log says what.")


def work(drafting_id: int) -> None:
    """One piece at a time, and then to the back of the queue, so that a long course holds nobody else up."""
    advanced = []
    leases.hold(DRAFT.lease(drafting_id), lambda: advanced.append(advance(drafting_id)))
    if any(advanced):
        DRAFT.ring(drafting_id)


def advance(drafting_id: int) -> bool:
    """Whether there was anything to do."""
    running = Drafting.objects.filter(pk=drafting_id, status__in=Drafting.AT_WORK, stopped=False)
    drafting = in_database(running.filter(not_before__lte=timezone.now()).select_related("course").first)
    if drafting is None:
        return False
    changes: dict[str, Any] = {"fault": "", "outages": 0}
    try:
        if drafting.status == Drafting.Status.OUTLINING:
            _outline(drafting, running)
        else:
            _write_next(drafting)
    except OUTAGES:
        raise  # The sweeper rings again.
    except stopping.Stopped:
        pass
    except RequestRefused:
        changes = {"stopped": True, "fault": REFUSED}
    except CapReached as cap:
        changes = {"stopped": True, "fault": cap.notice}
    except ModelUnavailable as outage:
        changes = {
            "fault": outage.notice.removesuffix(" Please tell your teacher."),
            "outages": drafting.outages + 1,
            "stopped": drafting.outages + 1 >= MOST_OUTAGES,
            "not_before": timezone.now() + BETWEEN_TRIES,
        }
    except Exception as error:  # Left running, it would be tried, and paid for, again and again.
        logger.exception("Drafting %d failed", drafting_id)
        note_failure(DRAFT.function, drafting_id, error)
        changes = {"stopped": True, "fault": BROKE}
    in_database(partial(running.update, **changes))
    return True


def _outline(drafting: Drafting, running: QuerySet[Drafting]) -> None:
    documents = in_database(storing.documents_of, drafting.course)
    with abandoning.only_while(running, SECONDS_BETWEEN_LOOKS):
        plan = outlining.propose(documents, Brief(**drafting.brief), most_skills=drafting.most_skills)
    in_database(keeping.outline, drafting.pk, plan)


def _write_next(drafting: Drafting) -> None:
    row = in_database(drafting.skills.filter(waiting=True).order_by("-redo_step", "position").first)
    if row is None:
        in_database(keeping.settle, drafting.pk)
        return
    wanted = keeping.still_wanted(row).filter(drafting__stopped=False)
    skill = next(skill for skill in Plan.model_validate(drafting.plan).skills if skill.id == row.key)
    brief = Brief(**drafting.brief)

    def progress(done: int, total: int) -> None:
        in_database(partial(wanted.update, percent=min(99, 100 * done // max(total, 1))))
        if drafting.fault and done:
            in_database(partial(Drafting.objects.filter(pk=drafting.pk, stopped=False).update, fault=""))

    try:
        with abandoning.only_while(wanted, SECONDS_BETWEEN_LOOKS):
            if row.redo_step:
                lesson = Lesson.model_validate(row.lesson)
                drafted = writing.redo(skill, brief, lesson, row.redo_step, row.redo_instruction)
            else:
                drafted = writing.write(skill, brief, progress=progress)
    except writing.NotRedone as failure:
        in_database(keeping.not_redone, row, str(failure))
    else:
        in_database(keeping.activity, row, drafted)
