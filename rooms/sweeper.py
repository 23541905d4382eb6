"""Queues again what a dead worker or a wiped Redis dropped, and what waits for a model to come back."""

import logging
from datetime import timedelta

from django.db import connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from rooms.code import artifacts
from rooms.database import in_database
from rooms.models import Answer, CodeRun, Drafting, Message, Proposal, Regrade, Room
from rooms.queues import (
    CHAT,
    DRAFT,
    GRADE,
    PLAY,
    PROPOSE,
    REGRADE,
    RUN_CODE,
    WRITE,
    Job,
    lane_of,
    not_begun,
    note_failure,
    redis,
)

logger = logging.getLogger(__name__)

GRACE = timedelta(seconds=2)
RUNG_AT_ONCE = 2000
# Dotted paths of functions with no arguments, which one worker runs about once a day, in a thread of their own.
DAILY: list[str] = ["rooms.safety.tidying.tidy", "rooms.safety.retention.remove_idle"]


def _unfinished() -> dict[Job, list[int]]:
    before = timezone.now() - GRACE
    answers = Answer.objects.filter(status=Answer.Status.WAITING, created__lt=before).order_by("created")
    messages = Message.objects.filter(task__isnull=False, created__lt=before).order_by("created")
    programs = CodeRun.objects.filter(status__in=CodeRun.UNFINISHED, created__lt=before).order_by("created")
    draftings = Drafting.objects.filter(status__in=Drafting.AT_WORK, stopped=False, not_before__lt=before)
    return {
        DRAFT: list(draftings.values_list("pk", flat=True)),
        REGRADE: list(Regrade.objects.filter(ready=False, created__lt=before).values_list("pk", flat=True)),
        PROPOSE: list(Proposal.objects.filter(status="working", created__lt=before).values_list("pk", flat=True)),
        RUN_CODE: list(programs.values_list("pk", flat=True)),
        PLAY: list(dict.fromkeys(answers.filter(asked_in="").values_list("run", flat=True))),
        GRADE: list(answers.exclude(asked_in="").values_list("pk", flat=True)),
        WRITE: list(messages.exclude(kind=Message.Kind.REPLY).values_list("pk", flat=True)),
        CHAT: list(messages.filter(kind=Message.Kind.REPLY).values_list("pk", flat=True)),
    }


def _lanes(job: Job, rows: list[int]) -> dict[int, str]:
    """Work that is not a student's has no lane."""
    way = {PLAY: "runs", GRADE: "runs__answers", WRITE: "messages", CHAT: "messages", RUN_CODE: "code_runs"}.get(job)
    if way is None:
        return {}
    rooms = Room.objects.filter(**{f"{way}__in": rows}).annotate(row=F(way)).select_related("assignment")
    return {room.row: lane_of(room) for room in rooms}


def _our_turn(chore: str, every: timedelta) -> bool:
    """However many workers there are, one does each chore."""
    return bool(redis().set(f"chore:{chore}", 1, nx=True, px=every))


def ring_dropped() -> None:
    unfinished = {job: rows for job, rows in in_database(_unfinished).items() if rows}
    queued = {name for names in not_begun().values() for name in names} if unfinished else set()
    for job, rows in unfinished.items():
        if missing := [row for row in rows if job.name(row) not in queued]:
            leased = redis().mget([job.lease(row) for row in missing])
            if dropped := [row for row, held in zip(missing, leased, strict=True) if not held][:RUNG_AT_ONCE]:
                lanes = in_database(_lanes, job, dropped)
                for row in dropped:
                    job.ring(row, lanes.get(row, ""))


def sweep() -> None:
    if _our_turn("sweep", timedelta(seconds=1.5)):
        ring_dropped()
        in_database(artifacts.expire)


def do_daily() -> None:
    for path in DAILY:
        # One that fails, or whose worker dies, is tried again within the hour.
        if _our_turn(path, timedelta(hours=1)):
            try:
                import_string(path)()
            except Exception as error:
                logger.exception("%s failed", path)
                note_failure(path, None, error)
            else:
                redis().expire(f"chore:{path}", timedelta(days=1))
            finally:
                connection.close()
