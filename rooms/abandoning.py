"""Hanging up on a model once nobody wants its reply. Any process says so by changing a row."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db.models import QuerySet

from activities.llm import stopping
from rooms.database import OUTAGES, in_database


@contextmanager
def only_while(wanted: QuerySet[Any], seconds_between_looks: float) -> Iterator[None]:
    """Calls to a model inside the block raise `Stopped` once the query finds nothing."""
    stop = stopping.Stop()

    def watch() -> None:
        while not stop.pulled.wait(seconds_between_looks):
            with suppress(*OUTAGES):
                if not in_database(wanted.exists):
                    stop.pull()

    threading.Thread(target=watch, name="still-wanted", daemon=True).start()
    try:
        with stop.applied():
            yield
    finally:
        stop.pulled.set()
