"""A database of the benchmark's own, on somebody's PostgreSQL server."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

from bench.rooms.learner import BenchFailed


@contextmanager
def scratch_database(server_url: str) -> Iterator[str]:
    """Gives the new database's URL. The one that `server_url` names is only connected to."""
    name, parts = f"opencompletion_bench_{uuid.uuid4().hex[:12]}", urlsplit(server_url)
    if parts.scheme not in ("postgres", "postgresql"):
        raise BenchFailed("--database takes a URL such as postgres://user:password@host/postgres.")
    _execute(server_url, f"CREATE DATABASE {name}")
    try:
        yield f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}".removesuffix("?")
    finally:
        _execute(server_url, f"DROP DATABASE {name} WITH (FORCE)")


def _execute(server_url: str, statement: str) -> None:
    try:
        with psycopg.connect(server_url, autocommit=True, connect_timeout=10) as connection:
            connection.execute(statement.encode())
    except psycopg.Error as error:
        raise BenchFailed(f"PostgreSQL could not {statement}: {error}") from None
