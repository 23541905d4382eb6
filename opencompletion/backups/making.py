"""Writes a backup, while the site runs."""

from contextlib import suppress
from io import BufferedWriter
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from opencompletion.backups import BackupError, archive, files, schema, tables
from opencompletion.backups.progress import Progress


def own_folder() -> Path:
    return settings.DATA_DIR / "backups"


def last_made() -> Path:
    """An empty file whose time is that of the latest backup, wherever it went."""
    return settings.DATA_DIR / "last-backup"


def new_path(folder: Path, label: str) -> Path:
    stem = f"{label}-{timezone.now():%Y%m%d-%H%M%S}"
    paths = (folder / (f"{stem}.zip" if number == 1 else f"{stem}_{number}.zip") for number in count(1))
    return next(path for path in paths if not path.exists())


def back_up(path: Path) -> Path:
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise BackupError(f"{path} is among the files to be backed up. Choose another folder.")
    if path.exists() and not archive.is_backup(path):
        raise BackupError(f"{path} exists and is not a backup, so it was left alone. Choose another name.")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with archive.created(path) as members:
            _fill(members)
    except (OSError, DatabaseError) as error:
        raise BackupError(f"The backup could not be written to {path}: {error}") from error
    with suppress(OSError):
        last_made().touch()
    return path


def _fill(members: ZipFile) -> None:
    made, written = timezone.now(), {}
    with tables.snapshot():
        if not (migrations := schema.applied()):
            raise BackupError("There is no site here to back up. Check OPENCOMPLETION_DATA_DIR and DATABASE_URL.")
        models = schema.stored_tables()
        progress = Progress("Backing up rows", sum(model._base_manager.count() for model in models.values()))
        for name, model in models.items():
            member: Any = members.open(archive.member_for(name), "w", force_zip64=True)
            with BufferedWriter(member, 1 << 18) as buffered:
                written[name] = tables.dump(model, buffered, progress)
    # Files come second, so that every row in the snapshot has had its file stored.
    manifest = archive.Manifest(made=made, migrations=migrations, tables=written, files=files.dump(members))
    members.writestr(archive.KEY, settings.SECRET_KEY)
    members.writestr(archive.MANIFEST, manifest.model_dump_json())
