"""Replaces a stopped site with a backup, in one transaction."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, transaction
from django.db.models import Model

from opencompletion.backups import BackupError, archive, files, making, notice, schema, tables
from opencompletion.backups.archive import Archive, Manifest
from opencompletion.backups.progress import Progress

LOCKS = ("serve.lock", "running.lock")


def restore(path: Path, *, replace: bool) -> Manifest:
    try:
        with _site_stopped(), archive.opened(path) as backup:
            models = schema.tables_at(backup.manifest.migrations, str(path))
            if set(models) != set(backup.manifest.tables):
                raise BackupError(f"{path} is damaged: its tables are not those of its release.")
            _keep_what_is_here(replace)
            _replace(backup, models)
    except (OSError, DatabaseError, ValidationError, ValueError, TypeError, IndexError) as error:
        raise BackupError(f"{path} could not be restored: {str(error).strip()}") from error
    return backup.manifest


@contextmanager
def _site_stopped() -> Iterator[None]:
    with ExitStack() as held:
        for name in LOCKS:
            try:
                fcntl.flock(held.enter_context((settings.DATA_DIR / name).open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BackupError(f"OpenCompletion is running on {settings.DATA_DIR}. Stop it first.") from None
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                # Autovacuum has no user.
                cursor.execute(
                    "SELECT 1 FROM pg_stat_activity"
                    " WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL"
                )
                if cursor.fetchone():
                    raise BackupError("Something is running on this database. Stop every web and worker process first.")
        yield


def _keep_what_is_here(replace: bool) -> None:
    try:
        if not (schema.holds_rows() or any(files.stored())):
            return
        if replace:
            kept = making.back_up(making.new_path(making.own_folder(), "before-restore"))
    except (BackupError, DatabaseError) as error:
        raise BackupError(
            f"What is here cannot be backed up first. Restore into a new data directory and database instead.\n{error}"
        ) from error
    if not replace:
        raise BackupError("This site already holds data. To back that up and then replace it, add --replace.")
    notice(f"What was here is backed up in {kept}")


def _replace(backup: Archive, models: dict[str, type[Model]]) -> None:
    key = backup.members.read(archive.KEY)
    # The files and the key are settled only after the commit. SQLite alters tables only with its checks off.
    with ExitStack() as settled, connection.constraint_checks_disabled(), transaction.atomic():
        notice("Making the tables…")
        schema.rebuild(backup.manifest.migrations)
        progress = Progress("Restoring rows", sum(table.rows for table in backup.manifest.tables.values()))
        for name, table in backup.manifest.tables.items():
            member: Any = backup.members.open(archive.member_for(name))
            with BufferedReader(member, 1 << 18) as buffered:
                tables.load(models[name], table, buffered, progress)
        notice("Checking the rows…")
        connection.check_constraints()
        settled.enter_context(files.replaced(backup))
        if schema.is_behind():
            notice("Upgrading to this release…")
        schema.bring_up_to_date()
        settled.enter_context(archive.whole_file(settings.DATA_DIR / "secret_key")).write(key)
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, schema.stored_tables()))}")
    if settings.ENV.str("SECRET_KEY", "") not in ("", key.decode()):
        notice(
            f"SECRET_KEY is not the backup's key, which is now in {settings.DATA_DIR / 'secret_key'}. "
            "Set it to that, or everyone is signed out and guests lose their work."
        )
