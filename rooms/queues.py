"""Ringing for a worker. The database says what is to be done, so a lost job is only a delay."""

import json
import logging
import random
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial

import django_rq
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from redis import Redis, RedisError
from rq import Queue
from rq.worker_registration import get_keys

from rooms.models import Room

logger = logging.getLogger(__name__)

FAILURES, FAILURES_KEPT = "failures", 50
IN_HAND = "in_hand"  # The field of a worker's record that lists the jobs which it has taken but not begun.


@cache
def redis() -> Redis:
    return django_rq.get_connection("turns")


@cache
def queue(name: str) -> Queue:
    return django_rq.get_queue(name, connection=redis(), commit_mode="auto")


def lane_of(room: Room) -> str:
    """Who takes turns with whom: a class, or else all who follow one link, or else the room alone."""
    if class_id := room.terms.school_class_id:
        return str(class_id)
    return f"link {room.assignment_id}" if room.assignment_id else room.pk.hex


@dataclass(frozen=True)
class Job:
    """A function of one row's id, which is safe to run twice."""

    queue: str
    function: str

    def ring(self, row: int, lane: str = "") -> None:
        """Jobs of one `lane` wait in order, and the lanes take turns."""
        line = queue(self.queue)
        job_id = f"{self.name(row)}-{random.getrandbits(48):x}"
        job = line.create_job(self.function, (row,), job_id=job_id, description="", result_ttl=0, meta={"lane": lane})
        try:
            # RQ's `enqueue` also keeps registries and dependencies, which we do not use and which double the cost.
            pipeline = redis().pipeline(transaction=False)
            pipeline.hset(job.key, mapping=job.to_dict())
            line.push_job_id(job.id, pipeline)
            pipeline.execute()
        except RedisError as error:
            logger.warning("Redis did not take a job, so the sweeper will queue it: %s", error)

    def ring_on_commit(self, row: int, lane: str = "") -> None:
        transaction.on_commit(partial(self.ring, row, lane))

    def name(self, row: int) -> str:
        return f"{self.function.replace('.', '_')}-{row}"

    def lease(self, row: int) -> str:
        return f"lease:{self.name(row)}"


def not_begun() -> dict[str, list[str]]:
    """The names of the jobs that wait in each queue, whether in Redis or in a worker's hands."""
    pipeline = redis().pipeline(transaction=False)
    for name in settings.RQ_QUEUES:
        pipeline.lrange(queue(name).key, 0, -1)
    for worker in get_keys(queue("turns")):
        pipeline.hget(worker, IN_HAND)
    replies = iter(pipeline.execute())
    found = {name: [job_id.decode().rpartition("-")[0] for job_id in next(replies)] for name in settings.RQ_QUEUES}
    for in_hand in filter(None, replies):
        for name, jobs in json.loads(in_hand).items():
            found[name] += jobs
    return found


def depths() -> dict[str, int]:
    """How many jobs wait in each queue. Raises RedisError if Redis is away."""
    return {name: len(jobs) for name, jobs in not_begun().items()}


@dataclass(frozen=True)
class Failure:
    function: str
    row: int | None
    exception: str  # Only its type, since its message may quote an answer.
    time: datetime


def note_failure(function: str, row: int | None, error: BaseException) -> None:
    entry = json.dumps([function, row, type(error).__name__, timezone.now().isoformat()])
    with suppress(RedisError):
        pipeline = redis().pipeline()
        pipeline.lpush(FAILURES, entry)
        pipeline.ltrim(FAILURES, 0, FAILURES_KEPT - 1)
        pipeline.execute()


def failures() -> list[Failure]:
    """The latest jobs that raised, newest first. Raises RedisError if Redis is away."""
    entries = map(json.loads, redis().lrange(FAILURES, 0, -1))
    return [Failure(function, row, kind, datetime.fromisoformat(time)) for function, row, kind, time in entries]


PLAY = Job("turns", "rooms.turns.play")
GRADE = Job("turns", "rooms.live.marking.mark")
WRITE = Job("text", "rooms.writing.write")
CHAT = Job("chat", "rooms.chat.job.write")
RUN_CODE = Job("code", "rooms.code.job.execute")
READ_AHEAD = Job("text", "rooms.turns.read_ahead")
TITLE = Job("text", "rooms.talking.titles.write")
FIRST_TITLE = Job("text", "rooms.talking.titles.write_first")
REGRADE = Job("bulk", "rooms.review.regrading.work")
PROPOSE = Job("bulk", "rooms.review.plan.proposing.work")
DRAFT = Job("bulk", "rooms.drafting.job.work")
