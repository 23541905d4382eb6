"""Calls wait here, in a fair line, for a server that takes only so many at once or has asked us to slow down."""

import json
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from django.conf import settings

from activities.llm import fairness, stopping
from activities.llm.endpoints import Endpoint
from activities.llm.wire import WireFault, fetch

SECONDS_BETWEEN_LOOKS = 0.5
# After a 429 the limit is what the server was then taking, and it doubles this often until the next.
SECONDS_TO_DOUBLE = 5

workers = 1  # How many processes share each server's limit. A worker keeps this up to date.


@dataclass(eq=False, kw_only=True)
class Call(fairness.Ticket):
    admitted: threading.Event = field(default_factory=threading.Event)


def ticket(purpose: str, class_id: int | None) -> Call:
    job = fairness.current.get() or fairness.Ticket()
    # Grading is background work too when a draft is being checked, or old answers are being marked again.
    rank = max(job.rank, fairness.RANKS.get(purpose, fairness.REPLYING))
    return Call(lane=str(class_id or job.lane), rank=rank, job=job.job)


class Door:
    """The way in to one server."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.gate: fairness.Gate[Call] = fairness.Gate(self.limit, lambda call: call.admitted.set())
        self._taken, self._refused_at = math.inf, 0.0

    def limit(self) -> float:
        if self.endpoint.builtin:
            return math.inf  # It keeps its own line, for every process.
        doublings = min((time.monotonic() - self._refused_at) / SECONDS_TO_DOUBLE, 20)
        allowed = settings.MODEL_CALLS_AT_ONCE.get(self.endpoint.name)
        return min(self._taken * 2**doublings, max(1, allowed // workers) if allowed else math.inf)

    @contextmanager
    def entered(self, call: Call) -> Iterator[None]:
        call.admitted.clear()
        self.gate.join(call)
        try:
            while not call.admitted.wait(SECONDS_BETWEEN_LOOKS):
                stopping.pause()
                self.gate.move()  # The limit grows with time.
            yield
        finally:
            self.gate.leave(call)

    def slow_down(self) -> bool:
        """The server has answered 429 to a call that is inside. True if it has no other call of ours."""
        others = len(self.gate.inside()) - 1
        self._taken, self._refused_at = max(1, others), time.monotonic()
        return not others

    def lines(self) -> list[tuple[int, list[str]]]:
        """For each line here: how many students' calls are being served, and the jobs that wait, in order."""
        serving = sum(call.rank != fairness.BACKGROUND for call in self.gate.inside())
        if not self.endpoint.builtin:
            return [(serving, [call.job for call in self.gate.waiting() if call.rank != fairness.BACKGROUND])]
        if serving:
            with suppress(WireFault):
                lines = json.loads(fetch(self.endpoint, "/lines", None, time.monotonic() + 1))
                return [(1, jobs[1:]) for jobs in lines.values()]
        return []


_doors: dict[Endpoint, Door] = {}


def door(endpoint: Endpoint) -> Door:
    return _doors.get(endpoint) or _doors.setdefault(endpoint, Door(endpoint))


def lines() -> list[tuple[int, list[str]]]:
    return [line for each in list(_doors.values()) for line in each.lines() if line[1]]
