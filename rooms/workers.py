"""An RQ worker that runs many jobs at once, since most of a job is waiting for a model."""

import json
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from django.db import Error
from redis import RedisError
from rq import SimpleWorker
from rq.job import Job as RQJob
from rq.utils import as_text
from rq.worker_registration import get_keys, register

from activities.llm import admission, fairness
from people import configuration
from rooms import leases, places, sweeper
from rooms.database import in_database
from rooms.queues import IN_HAND, Job, note_failure, queue, redis

logger = logging.getLogger(__name__)

# Each queue has threads of its own, so that no kind of work can starve grading.
THREADS = {"turns": 200, "text": 200, "chat": 32, "code": 4, "bulk": 2}
BACKGROUND = "bulk"
PULSE_SECONDS = 2
LISTEN_SECONDS = 1  # Also the longest that a stopping worker takes to hand its jobs back.


def alive() -> int:
    keys = get_keys(queue("turns"))
    return redis().exists(*keys) if keys else 0


@dataclass(eq=False, kw_only=True)
class Taken(fairness.Ticket):
    kind: Job
    row: int
    work: Callable[[], object]


class Crew:
    """One queue's threads. Jobs are taken from Redis as they come, so that the lanes can take turns here."""

    def __init__(self, name: str, stopping: threading.Event) -> None:
        self.name, self.stopping, self.size = name, stopping, THREADS[name]
        self.threads = ThreadPoolExecutor(self.size, thread_name_prefix=name)
        self.finished = threading.Event()
        # A lane leaves a fifth of the threads for others, even if its own jobs never end.
        self.gate: fairness.Gate[Taken] = fairness.Gate(
            lambda: 0 if stopping.is_set() else self.size,
            lambda taken: self.threads.submit(self._perform, taken),
            lane_limit=self.size - self.size // 5,
        )

    def take(self) -> None:
        # Background jobs are long, so they stay in Redis for whichever worker is free first.
        if self.name == BACKGROUND and len(self.gate.inside()) >= self.size:
            self.finished.wait(LISTEN_SECONDS)
            self.finished.clear()
        elif popped := redis().blpop([queue(self.name).key], LISTEN_SECONDS):
            job = RQJob(as_text(popped[1]), connection=redis())
            pipeline = redis().pipeline(transaction=False)
            pipeline.hgetall(job.key)
            pipeline.delete(job.key)
            if stored := pipeline.execute()[0]:
                job.restore(stored)
                kind, row = Job(self.name, str(job.func_name)), job.args[0]
                lane = job.meta.get("lane", "")
                self.gate.join(Taken(lane=lane, job=kind.name(row), kind=kind, row=row, work=lambda: job.func(row)))

    def waiting(self) -> list[str]:
        return [taken.job for taken in self.gate.waiting()]

    def _perform(self, taken: Taken) -> None:
        rank = fairness.BACKGROUND if self.name == BACKGROUND else fairness.GRADING
        fairness.current.set(fairness.Ticket(lane=taken.lane, rank=rank, job=taken.job))
        try:
            taken.work()
        except Exception as error:
            logger.exception("%s failed", taken.kind.function)
            note_failure(taken.kind.function, taken.row, error)
        finally:
            self.gate.leave(taken)
            self.finished.set()


class ThreadedWorker(SimpleWorker):
    """RQ's registries of started, failed and finished jobs are skipped: leases and the sweeper do that work."""

    def __init__(self) -> None:
        super().__init__([queue(name) for name in THREADS], connection=redis())
        self.stopping = threading.Event()
        self.crews = {name: Crew(name, self.stopping) for name in THREADS}
        self.usher = places.Usher()

    def serve(self) -> None:
        # Each has a thread, so that a slow database cannot stop the leases from being renewed.
        takers = [self._keep_doing(crew.take, 0) for crew in self.crews.values()]
        pulse = self._keep_doing(self._pulse, PULSE_SECONDS)
        self._keep_doing(partial(in_database, configuration.refresh), PULSE_SECONDS)
        self._keep_doing(sweeper.sweep, PULSE_SECONDS)
        self._keep_doing(sweeper.do_daily, 60)
        self._keep_doing(self._show_places, 1)
        # Python runs a signal's handler only when this thread wakes, and the signal may have woken another.
        while not self.stopping.wait(0.5):
            pass
        for thread in (*takers, pulse):
            thread.join(2 * LISTEN_SECONDS)
        with suppress(RedisError):
            self._hand_back()

    def _keep_doing(self, chore: Callable[[], object], pause: float) -> threading.Thread:
        def repeat() -> None:
            failing = False
            while not self.stopping.is_set():
                try:
                    chore()
                    failing = False
                except (RedisError, Error) as error:
                    if not failing:
                        logger.warning("The worker cannot reach Redis or the database, and will try again: %s", error)
                    failing = True
                except Exception:
                    logger.exception("One of the worker's chores failed, and it will try again")
                    failing = True
                self.stopping.wait(pause or 0.3 * failing)

        thread = threading.Thread(target=repeat, daemon=True)
        thread.start()
        return thread

    def _pulse(self) -> None:
        leases.renew()
        # Also after Redis has been wiped.
        if not redis().exists(self.key):
            self.register_birth()
        pipeline = redis().pipeline()
        register(self, pipeline)
        pipeline.hset(self.key, IN_HAND, json.dumps({name: crew.waiting() for name, crew in self.crews.items()}))
        self.heartbeat(leases.SECONDS, pipeline)
        pipeline.execute()
        admission.workers = max(1, alive())

    def _show_places(self) -> None:
        self.usher.look(places.ahead(self.crews[name].waiting() for name in ("turns", "text", "chat")))

    def _hand_back(self) -> None:
        """Nothing unfinished has been committed, so another worker can start on it at once."""
        unfinished = [taken for crew in self.crews.values() for taken in crew.gate.inside() + crew.gate.waiting()]
        leases.give_up()
        for taken in sorted(unfinished, key=lambda taken: taken.arrival):
            taken.kind.ring(taken.row, taken.lane)
        self.register_death()
