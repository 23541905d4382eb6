"""Ringing for a worker. The database says what is to be done, so a lost job is only a delay."""

import logging
from dataclasses import dataclass
from functools import cache, partial

import django_rq
from django.db import transaction
from redis import Redis, RedisError
from rq import Queue

logger = logging.getLogger(__name__)


@cache
def redis() -> Redis:
    return django_rq.get_connection("turns")


@cache
def queue(name: str) -> Queue:
    return django_rq.get_queue(name, connection=redis(), autocommit=True)


@dataclass(frozen=True)
class Job:
    """A function of one row's id, which is safe to run twice."""

    queue: str
    function: str

    def ring(self, row: int) -> None:
        try:
            queue(self.queue).enqueue_call(self.function, (row,), description=self.function, result_ttl=0)
        except RedisError as error:
            logger.warning("Redis did not take a job, so the sweeper will queue it: %s", error)

    def ring_on_commit(self, row: int) -> None:
        transaction.on_commit(partial(self.ring, row))

    def lease(self, row: int) -> str:
        return f"lease:{self.function}:{row}"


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
