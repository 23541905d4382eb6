"""Who goes next when there is not room for all: at a worker's threads, at a server, and in the built-in model."""

import math
import threading
from bisect import insort
from collections import Counter
from collections.abc import Callable, Container, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count, zip_longest
from typing import Generic, TypeVar

GRADING, REPLYING, BACKGROUND = range(3)
RANKS = {"classify": GRADING, "draft": BACKGROUND, "plan": BACKGROUND, "title": BACKGROUND}

_arrivals = count()


@dataclass(eq=False, kw_only=True)
class Ticket:
    lane: str = ""  # usually a class
    rank: int = GRADING
    job: str = ""  # the name of the job that it is for
    arrival: int = field(default_factory=_arrivals.__next__)


# The job that this thread is doing, so that its calls to a model wait in the job's own lane.
current: ContextVar[Ticket | None] = ContextVar("ticket", default=None)
T = TypeVar("T", bound=Ticket)


class FairLine(Generic[T]):
    """Lanes take turns. Each sends its best rank first, then its oldest. Background work waits for all the rest."""

    def __init__(self) -> None:
        # For students, then for background work. A dictionary's order is the order of the lanes' turns.
        self._tiers: tuple[dict[str, list[T]], dict[str, list[T]]] = ({}, {})

    def __bool__(self) -> bool:
        return any(self._tiers)

    def __iter__(self) -> Iterator[T]:
        """In the order that they will go, if nobody else comes."""
        for tier in self._tiers:
            for turn in zip_longest(*tier.values()):
                yield from filter(None, turn)

    @property
    def lanes(self) -> set[str]:
        """Those in which a student is waiting."""
        return set(self._tiers[0])

    def add(self, ticket: T) -> None:
        lane = self._tiers[ticket.rank == BACKGROUND].setdefault(ticket.lane, [])
        insort(lane, ticket, key=lambda each: (each.rank, each.arrival))

    def first(self, but: Container[str] = ()) -> T | None:
        return next((lane[0] for tier in self._tiers for name, lane in tier.items() if name not in but), None)

    def remove(self, ticket: T) -> None:
        """That was its lane's turn."""
        tier = self._tiers[ticket.rank == BACKGROUND]
        tier[ticket.lane].remove(ticket)
        if rest := tier.pop(ticket.lane):
            tier[ticket.lane] = rest


class Gate(Generic[T]):
    """Lets in `limit()` tickets at once from a fair line, and calls `admit` for each. That must not block."""

    def __init__(self, limit: Callable[[], float], admit: Callable[[T], object], lane_limit: float = math.inf) -> None:
        self._limit, self._admit, self._lane_limit = limit, admit, lane_limit
        self._line: FairLine[T] = FairLine()
        self._inside: set[T] = set()
        self._lock = threading.RLock()

    def join(self, ticket: T) -> None:
        with self._lock:
            self._line.add(ticket)
            self.move()

    def leave(self, ticket: T) -> None:
        """From inside, or from the line."""
        with self._lock:
            if ticket in self._inside:
                self._inside.remove(ticket)
            else:
                self._line.remove(ticket)
            self.move()

    def move(self) -> None:
        """Let in as many as there is room for."""
        with self._lock:
            while self._line and (room := self._limit() - len(self._inside)) >= 1:
                ticket = self._line.first(but=self._full_lanes())
                # Background calls are long, so they leave the last place for a student, unless it is the only one.
                if ticket is None or (ticket.rank == BACKGROUND and room < 2 and self._inside):
                    return
                self._line.remove(ticket)
                self._inside.add(ticket)
                self._admit(ticket)

    def inside(self) -> list[T]:
        with self._lock:
            return list(self._inside)

    def waiting(self) -> list[T]:
        with self._lock:
            return list(self._line)

    def _full_lanes(self) -> set[str]:
        if len(self._inside) < self._lane_limit:
            return set()
        held = Counter(ticket.lane for ticket in self._inside)
        return {lane for lane, places in held.items() if lane and places >= self._lane_limit}
