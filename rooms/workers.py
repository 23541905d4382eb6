"""An RQ worker that runs many jobs at once, since most of a job is waiting for a model."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import Error
from redis import RedisError
from rq import Queue, SimpleWorker
from rq.exceptions import DequeueTimeout
from rq.job import Job
from rq.worker_registration import get_keys, register

from people import configuration
from rooms import leases
from rooms.database import in_database
from rooms.queues import queue, redis
from rooms.sweeper import sweep

logger = logging.getLogger(__name__)

# Each queue has threads of its own, so that no kind of work can starve grading.
THREADS = {"turns": 200, "text": 200, "chat": 32, "code": 4, "bulk": 2}
PULSE_SECONDS = 2


def alive() -> int:
    keys = get_keys(queue("turns"))
    return redis().exists(*keys) if keys else 0


class ThreadedWorker(SimpleWorker):
    """RQ's registries of started, failed and finished jobs are skipped: leases and the sweeper do that work."""

    def __init__(self) -> None:
        super().__init__([queue(name) for name in THREADS], connection=redis())
        self.stopping = threading.Event()

    def serve(self) -> None:
        for served in self.queues:
            threading.Thread(target=self._drain, args=[served], name=served.name, daemon=True).start()
        while not self.stopping.is_set():
            try:
                self._pulse()
            except (RedisError, Error) as error:
                logger.warning("The worker cannot reach Redis or the database, and will try again: %s", error)
            self.stopping.wait(PULSE_SECONDS)
        with suppress(RedisError):
            leases.give_up()
            self.register_death()

    def _pulse(self) -> None:
        # Also after Redis has been wiped.
        if not redis().exists(self.key):
            self.register_birth()
        register(self)
        self.heartbeat(leases.SECONDS)
        leases.renew()
        in_database(configuration.refresh)
        sweep()

    def _drain(self, served: Queue) -> None:
        free = threading.Semaphore(THREADS[served.name])
        threads = ThreadPoolExecutor(THREADS[served.name], thread_name_prefix=served.name)
        while free.acquire() and not self.stopping.is_set():
            if job := self._take(served):
                threads.submit(self._perform, job).add_done_callback(lambda _done: free.release())
            else:
                free.release()

    def _take(self, served: Queue) -> Job | None:
        try:
            taken = served.dequeue_any([served], PULSE_SECONDS, redis())
            if taken:
                pipeline = redis().pipeline(transaction=False)
                pipeline.lrem(served.intermediate_queue_key, 1, taken[0].id)
                pipeline.delete(taken[0].key)
                pipeline.execute()
                return taken[0]
        except DequeueTimeout:
            pass
        except RedisError:
            self.stopping.wait(0.3)
        return None

    def _perform(self, job: Job) -> None:
        try:
            job.perform()
        except Exception:
            logger.exception("%s failed", job.func_name)
