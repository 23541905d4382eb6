"""Decide whose step the model runs next."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from time import monotonic
from typing import Any

from ..fairness import BACKGROUND, GRADING, FairLine, Ticket

# A student reads feedback before answering the next question, so text gets most of the time when both wait.
TEXT_TO_WARM = 3


@dataclass(eq=False)
class Job(Ticket):
    purpose: str
    steps: Iterator[Any]
    # Whatever the steps yield but None, then the exception that ended them (StopIteration if all went well).
    results: SimpleQueue[Any] = field(default_factory=SimpleQueue)
    cancelled: bool = False


class Scheduler:
    """A class's decisions go before its text, but share the time with another class's. So does warming.

    In each of the three lines the classes take turns, and background work stops whenever a student waits.
    """

    def __init__(self) -> None:
        self.decisions: FairLine[Job] = FairLine()
        self.warms: FairLine[Job] = FairLine()
        self.texts: FairLine[Job] = FairLine()
        self.owed_to_text = {self.decisions: 0.0, self.warms: 0.0}  # seconds
        self.arrival = threading.Condition()

    def submit(self, job: Job) -> None:
        with self.arrival:
            self._line_of(job).add(job)
            self.arrival.notify()

    def lines(self) -> dict[str, list[str]]:
        """The names of the jobs that students are waiting for, in order."""
        with self.arrival:
            lines = {"decisions": self.decisions, "texts": self.texts}
            return {name: [job.job for job in line if job.rank != BACKGROUND] for name, line in lines.items()}

    def step(self) -> None:
        """Wait for a job, and run one step of the most urgent."""
        with self.arrival:
            self.arrival.wait_for(lambda: self.decisions or self.warms or self.texts)
            rival = self.decisions or self.warms
            other, text = rival.first(), self.texts.first(but=self.decisions.lanes)
        if text and text.rank == BACKGROUND and other and other.purpose == "classify":
            text = None
        job = text if text and (not other or self.owed_to_text[rival] >= 0) else other
        assert job is not None
        started = monotonic()
        if job.cancelled or not _advance(job):
            with self.arrival:
                self._line_of(job).remove(job)
        if text and other:
            share = TEXT_TO_WARM if rival is self.warms else 1
            self.owed_to_text[rival] += (monotonic() - started) * (-1 if job is text else share)

    def _line_of(self, job: Job) -> FairLine[Job]:
        if job.purpose == "warm":
            return self.warms
        return self.decisions if job.purpose == "classify" and job.rank == GRADING else self.texts


def _advance(job: Job) -> bool:
    """False when the job has ended."""
    try:
        if (result := next(job.steps)) is not None:
            job.results.put(result)
    except Exception as ending:
        job.results.put(ending)
        return False
    return True
