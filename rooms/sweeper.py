"""Queues again what a dead worker or a wiped Redis dropped, and what waits for a model to come back."""

from datetime import timedelta

from django.utils import timezone

from rooms.code import artifacts
from rooms.database import in_database
from rooms.models import Answer, CodeRun, Drafting, Message, Proposal, Regrade
from rooms.queues import CHAT, DRAFT, GRADE, PLAY, PROPOSE, REGRADE, RUN_CODE, WRITE, Job, queue, redis

GRACE = timedelta(seconds=2)
# Dotted paths of functions with no arguments, which one worker runs about once a day, in a thread of their own.
DAILY: list[str] = []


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


def sweep() -> None:
    for job, rows in in_database(_unfinished).items():
        # With a backlog the job is probably in it; look again when it has cleared.
        if rows and queue(job.queue).is_empty():
            for row, leased in zip(rows, redis().mget([job.lease(row) for row in rows]), strict=True):
                if not leased:
                    job.ring(row)
    in_database(artifacts.expire)
