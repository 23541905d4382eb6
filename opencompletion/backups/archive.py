"""The archive's layout: a ZIP file of a manifest, the key, a member for each table, and the stored files."""

import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import AwareDatetime, BaseModel

from opencompletion.backups import BackupError

FORMAT = 1
MANIFEST = "opencompletion-backup.json"
KEY = "secret_key"
FILES = "files/"
UNREADABLE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError, OSError)


class Table(BaseModel):
    columns: list[str]
    rows: int
    last_id: int | None  # The highest ever given out, so that a deleted row's id is never used again.


class Manifest(BaseModel):
    format: int = FORMAT
    made: AwareDatetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: list[str]


@dataclass
class Archive:
    members: ZipFile
    manifest: Manifest


def member_for(table: str) -> str:
    return f"tables/{table}.jsonl"


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, which takes its name once it is all on disk."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def created(path: Path) -> Iterator[ZipFile]:
    with whole_file(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as members:
        yield members


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as members:
            return MANIFEST in members.namelist()
    except UNREADABLE:
        return False


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """Every byte is checked first."""
    if not path.is_file():
        raise BackupError(f"There is no file at {path}.")
    with path.open("rb") as file:
        try:
            members = ZipFile(file)
        except UNREADABLE:
            raise BackupError(f"{path} is not an OpenCompletion backup, or has been cut short.") from None
        try:
            manifest = _checked(members, path)
        except UNREADABLE:
            raise BackupError(f"{path} is damaged. Use another copy, or an earlier backup.") from None
        yield Archive(members, manifest)


def _checked(members: ZipFile, path: Path) -> Manifest:
    names = set(members.namelist())
    if MANIFEST not in names:
        raise BackupError(f"{path} is not an OpenCompletion backup.")
    written = json.loads(members.read(MANIFEST))
    if written["format"] > FORMAT:
        raise BackupError(f"{path} was made by a newer release. Upgrade OpenCompletion, then restore it.")
    manifest = Manifest.model_validate(written)
    for name in [*names, *manifest.files]:
        if {"", ".", ".."} & set(name.replace("\\", "/").removesuffix("/").split("/")):
            raise BackupError(f"{path} has a path that leaves its folder: {name!r}.")
    expected = {*map(member_for, manifest.tables), *(FILES + name for name in manifest.files)}
    if expected - names or not members.read(KEY).decode() or members.testzip():
        raise BadZipFile
    return manifest
