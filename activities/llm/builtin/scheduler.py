"""Decide whose step the model runs next."""

import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from time import monotonic
from typing import Any

# A student reads feedback before answering the next question, so text gets most of the time when both wait.
TEXT_TO_WARM = 3


@dataclass(eq=False)
class Job:
    purpose: str
    steps: Iterator[Any]
    # Whatever the steps yield but None, then the exception that ended them (StopIteration if all went well).
    results: SimpleQueue[Any] = field(default_factory=SimpleQueue)
    cancelled: bool = False


class Scheduler:
    """Decisions go first. Warming and text share the rest of the time. Each kind is served in order of arrival."""

    def __init__(self) -> None:
        self.decisions: deque[Job] = deque()
        self.warms: deque[Job] = deque()
        self.texts: deque[Job] = deque()
        self.owed_to_text = 0.0  # seconds
        self.arrival = threading.Condition()

    def submit(self, job: Job) -> None:
        with self.arrival:
            {"classify": self.decisions, "warm": self.warms}.get(job.purpose, self.texts).append(job)
            self.arrival.notify()

    def step(self) -> None:
        """Wait for a job, and run one step of the most urgent."""
        with self.arrival:
            queue = self.arrival.wait_for(self._most_urgent)
        job = queue[0]
        if job.cancelled:
            queue.popleft()
            return
        shared = bool(self.warms and self.texts)
        started = monotonic()
        try:
            if (result := next(job.steps)) is not None:
                job.results.put(result)
        except Exception as ending:
            job.results.put(ending)
            queue.popleft()
        if shared and queue is not self.decisions:
            self.owed_to_text += (monotonic() - started) * (TEXT_TO_WARM if queue is self.warms else -1)

    def _most_urgent(self) -> deque[Job]:
        if self.owed_to_text < 0:
            return self.decisions or self.warms or self.texts
        return self.decisions or self.texts or self.warms
