"""Django's PostgreSQL backend, with its pool kept for pages and made to recover at once from a restart.

Each page has a thread of its own, so a class arriving together would open a connection each. Other threads are few and
keep theirs. They stay out of the pool, so that a rush of pages cannot hold up answers.
"""

import threading
from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import connection
from django.db.backends.postgresql import base
from django.dispatch import receiver
from psycopg import Connection, OperationalError

_server_answers = threading.Event()
_asking = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    serves_a_page = False

    @property
    def pool(self) -> Any:
        return super().pool if self.serves_a_page else None  # type: ignore[misc]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if not self.pool:
            return super().get_new_connection(conn_params)
        try:
            return self._borrow(conn_params)
        except BrokenConnection:
            return self._borrow(conn_params)

    def _borrow(self, conn_params: dict[str, Any]) -> Any:
        with _asking:
            if not _server_answers.is_set():
                # The pool would wait out its timeout for a server that is down, and not say why.
                Connection.connect(**conn_params).close()
                self.pool.open()
                self.pool.check()
                _server_answers.set()
        borrowed = None
        try:
            borrowed = super().get_new_connection(conn_params)
            # The pool's own check pauses for longer after each dead connection, and a restart kills them all.
            self.pool.check_connection(borrowed)
        except OperationalError as error:
            _server_answers.clear()
            if borrowed is None:
                raise
            self.pool.putconn(borrowed)
            raise BrokenConnection(*error.args) from error
        return borrowed


class BrokenConnection(OperationalError):
    """It died while it lay in the pool."""


@receiver(request_started, sender=ASGIHandler)
def _use_the_pool(**signal: Any) -> None:
    if connection.connection is None:
        connection.serves_a_page = True  # type: ignore[attr-defined]
