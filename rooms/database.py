"""The threads that sockets and jobs use the database from.

Hundreds of jobs may be waiting on a model, so none of them keeps a connection. SQLite takes one writer at a time,
and a queue is fairer and quicker than its sleep-and-retry.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

T = TypeVar("T")
# The database is down, busy or full, and the same work may succeed later.
OUTAGES = (OperationalError, InterfaceError)

_threads = ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, thread_name_prefix="database")


def commit_without_waiting_for_the_disk() -> None:
    """For a worker: SQLite has one writer, who would spend most of a turn waiting.

    An answer still reaches the disk before it is acknowledged, and takes all that was written before it. So a power cut
    can undo only the last moment's turns, and those are played again.
    """

    def relax(connection: BaseDatabaseWrapper, **_: object) -> None:
        if connection.vendor == "sqlite":
            connection.connection.execute("PRAGMA synchronous=NORMAL")

    connection_created.connect(relax, weak=False)


def _call(work: Callable[..., T], *args: Any) -> T:
    try:
        return work(*args)
    except Error:
        connection.close()  # It may be broken; the next call opens another.
        raise


def in_database(work: Callable[..., T], *args: Any) -> T:
    # Another connection could not see an open transaction's rows, and would wait for its locks.
    if connection.in_atomic_block:
        return work(*args)
    return _threads.submit(_call, work, *args).result()


async def await_database(work: Callable[..., T], *args: Any) -> T:
    return await asyncio.wrap_future(_threads.submit(_call, work, *args))
