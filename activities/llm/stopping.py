"""Stopping a model call from another thread, even one whose server has not yet said a word."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any


class Stopped(Exception):
    """Whoever wanted the reply no longer does."""


class Stop:
    """Calls made inside `with stop.applied()` end when `pull` is called, and their connections are closed."""

    def __init__(self) -> None:
        self.pulled = threading.Event()
        self._sockets: list[socket.socket] = []

    @contextmanager
    def applied(self) -> Iterator[None]:
        token = current.set(self)
        try:
            yield
        finally:
            current.reset(token)
            for held in self._sockets:
                held.close()

    def pull(self) -> None:
        self.pulled.set()
        for held in self._sockets:
            with suppress(OSError):
                held.shutdown(socket.SHUT_RDWR)

    def trace(self, event: str, details: dict[str, Any]) -> None:
        """The HTTP library reports each step here. A copy of the socket is kept, as TLS takes over the original."""
        if event.endswith(("connect_tcp.complete", "connect_unix_socket.complete")):
            self._sockets.append(details["return_value"].get_extra_info("socket").dup())
            if self.pulled.is_set():
                self.pull()


current: ContextVar[Stop | None] = ContextVar("stop", default=None)


def pause(seconds: float = 0) -> None:
    """Sleep, but raise as soon as this thread's call has been stopped."""
    if (current.get() or Stop()).pulled.wait(seconds):
        raise Stopped
