"""Stored files, to and from an archive, wherever Django's storage keeps them."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from opencompletion.backups import BackupError, notice
from opencompletion.backups.archive import FILES, Archive
from opencompletion.backups.progress import Progress


def stored(folder: str = "") -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in names if name)
    for name in folders:
        yield from stored(f"{folder}{name}/")


def dump(members: ZipFile) -> list[str]:
    names, copied = sorted(stored()), []
    progress = Progress("Copying files", len(names))
    for name in names:
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            notice(f"{name} was deleted during the backup, and is left out.")
            continue
        with file, members.open(FILES + name, "w", force_zip64=True) as member:
            shutil.copyfileobj(file, member)
        copied.append(name)
        progress.advance()
    return copied


@contextmanager
def replaced(archive: Archive) -> Iterator[None]:
    """Put the archive's files in place, and the earlier ones back if anything fails."""
    earlier = set(stored())
    progress = Progress("Restoring files", len(archive.manifest.files))
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as aside, ExitStack() as undo:
        for number, name in enumerate(archive.manifest.files):
            if name in earlier:
                kept = Path(aside, str(number))
                with default_storage.open(name) as file, kept.open("wb") as copy:
                    shutil.copyfileobj(file, copy)
                undo.callback(_put_back, name, kept)
            else:
                undo.callback(default_storage.delete, name)
            with archive.members.open(FILES + name) as member:
                _put(name, member)
            progress.advance()
        yield
        undo.pop_all()
    for name in earlier.difference(archive.manifest.files):
        try:
            default_storage.delete(name)
        except OSError as error:
            notice(f"{name} is no longer used, but could not be deleted: {error.strerror}.")


def _put(name: str, content: IO[bytes]) -> None:
    default_storage.delete(name)
    if (saved := default_storage.save(name, File(content, name))) != name:
        default_storage.delete(saved)
        raise BackupError(f"The storage would not keep a file under the name {name}.")


def _put_back(name: str, kept: Path) -> None:
    with kept.open("rb") as file:
        _put(name, file)
