"""Makes the database ready, so that nobody has to know about migrations. Many machines may do so at once."""

import fcntl
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from people.models import Marker

MIGRATING = 0x4F434D47  # Any number will do, if no other program locks it in this database.


def prepare() -> None:
    with _alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database…", file=sys.stderr)
            call_command("migrate", verbosity=0, skip_checks=True)  # Ours, which backs up first.


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "postgresql":
        # A connection of its own, since the lock goes when it closes.
        with closing(connection.copy()) as holder, holder.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATING])
            yield
    else:
        with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def once(name: str, work: Callable[[], None]) -> None:
    """Once in the life of the database. Another machine that tries meanwhile waits for the marker's row."""
    if not Marker.objects.filter(name=name).exists():
        with transaction.atomic():
            if Marker.objects.get_or_create(name=name)[1]:
                work()


def mark_in_use() -> None:
    """Keeps `restore` off this data directory until the process ends, even if it becomes another program."""
    lock = os.open(settings.DATA_DIR / "running.lock", os.O_CREAT | os.O_RDWR, 0o600)
    os.set_inheritable(lock, True)
    fcntl.flock(lock, fcntl.LOCK_SH)
