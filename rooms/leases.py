"""Keeps two workers off the same row, and frees it soon after a worker dies.

A lease only saves work. If Redis loses it, both workers compute and the database lets one commit.
"""

from collections.abc import Callable

from redis import RedisError

from rooms.queues import redis

SECONDS = 8
AGAIN_SECONDS = 3600

_held: set[str] = set()


def _take(lease: str) -> bool:
    try:
        if redis().set(lease, 1, nx=True, ex=SECONDS):
            return True
        # The holder may let go before it sees our note, so try once more after leaving it.
        pipeline = redis().pipeline()
        pipeline.set(f"{lease}:again", 1, ex=AGAIN_SECONDS)
        pipeline.set(lease, 1, nx=True, ex=SECONDS)
        return bool(pipeline.execute()[1])
    except RedisError:
        return lease not in _held


def _release(lease: str) -> bool:
    """True if somebody rang meanwhile."""
    try:
        return redis().delete(lease, f"{lease}:again") == 2
    except RedisError:
        return False


def hold(lease: str, work: Callable[[], None]) -> None:
    """Do the work unless somebody is doing it, in which case they will go round once more."""
    again = True
    while again and _take(lease):
        _held.add(lease)
        try:
            work()
        finally:
            _held.discard(lease)
            again = _release(lease)


def renew() -> None:
    pipeline = redis().pipeline(transaction=False)
    for lease in _held.copy():
        pipeline.expire(lease, SECONDS)
    pipeline.execute()


def give_up() -> None:
    """Let another worker start at once on what this one is leaving."""
    if leases := _held.copy():
        redis().delete(*leases)
