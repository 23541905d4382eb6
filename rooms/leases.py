"""Keeps two workers off the same row, and frees it soon after a worker dies.

A lease only saves work. If Redis loses it, both workers compute and the database lets one commit.
"""

from collections.abc import Callable

from rooms.queues import redis

SECONDS = 8

_held: set[str] = set()


def _ring(lease: str) -> int:
    pipeline = redis().pipeline()
    pipeline.set(lease, 0, nx=True, ex=SECONDS)
    pipeline.incr(lease)
    return pipeline.execute()[1]


def _release(lease: str) -> bytes | None:
    pipeline = redis().pipeline()
    pipeline.get(lease)
    pipeline.delete(lease)
    return pipeline.execute()[0]


def hold(lease: str, work: Callable[[], None]) -> None:
    """Do the work unless somebody is doing it, in which case they will go round once more."""
    while _ring(lease) == 1:
        _held.add(lease)
        try:
            work()
        finally:
            _held.discard(lease)
            rings = _release(lease)
        if rings == b"1":
            return


def renew() -> None:
    pipeline = redis().pipeline(transaction=False)
    for lease in _held.copy():
        pipeline.expire(lease, SECONDS)
    pipeline.execute()


def give_up() -> None:
    """Let another worker start at once on what this one is leaving."""
    if leases := _held.copy():
        redis().delete(*leases)
