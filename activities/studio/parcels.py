"""Files as teachers bring and take them: alone, or in a zip with a media folder beside each."""

import io
import lzma
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from unicodedata import normalize

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

MEGABYTE = 1024 * 1024
MOST_FILES = 100
MOST_ENTRIES = 2_000
MOST_BYTES = 500 * MEGABYTE
MEDIA = "media"
YAML_SUFFIXES = (".yaml", ".yml")
JUNK = {"__macosx", "thumbs.db", "desktop.ini"}
ENCRYPTED, UTF_8_NAME = 0x1, 0x800
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, NotImplementedError, ValueError)


class BadParcel(Exception):
    """The message says why, in words for the teacher."""


@dataclass(frozen=True)
class Item:
    """A file that is read only when it is wanted."""

    path: PurePosixPath
    size: int
    opener: Callable[[], IO[bytes]]

    def read(self, limit: int = MOST_BYTES) -> bytes:
        """At most `limit` + 1 bytes, so that a reader can tell that there were too many."""
        try:
            with self.opener() as file:
                return file.read(min(limit, self.size) + 1)
        except DAMAGE as error:
            raise BadParcel(_("The file cannot be read (%s). Save or zip it again.") % error) from None


@dataclass(frozen=True)
class Parcel:
    """An activity or question file, with the media folder that lay beside it."""

    file: Item
    media: list[Item] = field(default_factory=list)
    # Then the whole folder is its own, and not just the files that it mentions.
    alone: bool = False

    @property
    def is_yaml(self) -> bool:
        return self.file.path.suffix.lower() in YAML_SUFFIXES


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def loose(name: str, data: bytes) -> Parcel:
    return Parcel(Item(PurePosixPath(name), len(data), partial(io.BytesIO, data)))


def uploaded(file: UploadedFile) -> Parcel:
    return Parcel(Item(PurePosixPath(str(file.name)), file.size or 0, file.open))


def check_totals(found: list[Parcel]) -> None:
    """The limits of one upload, however its files were spread over zips."""
    if len(found) > MOST_FILES:
        raise BadParcel(
            _("That is %(found)d files. Add at most %(most)d at a time.") % {"found": len(found), "most": MOST_FILES}
        )
    if sum(item.size for item in {item for parcel in found for item in (parcel.file, *parcel.media)}) > MOST_BYTES:
        raise BadParcel(_("That is more than %d MB. Add fewer files at a time.") % (MOST_BYTES // MEGABYTE))


def on_disk(path: Path) -> Parcel:
    def item(file: Path) -> Item:
        return Item(PurePosixPath(file.as_posix()), file.stat().st_size, lambda: file.open("rb"))

    # A link could lead to any file on the machine.
    beside = [item(file) for file in sorted(path.parent.glob(f"{MEDIA}/*")) if file.is_file() and not file.is_symlink()]
    return Parcel(item(path), [file for file in beside if not _is_junk(PurePosixPath(file.path.name))])


def unzip(file: IO[bytes]) -> list[Parcel]:
    """Nothing is unpacked to disk, so a name in the zip is only ever a label."""
    try:
        archive = zipfile.ZipFile(file)
    except DAMAGE:
        raise BadParcel(_("This is not a zip file, or it is damaged. Zip the files again.")) from None
    entries = [(path, info) for info in archive.infolist() if not info.is_dir() and not _is_junk(path := _path(info))]
    if len(entries) > MOST_ENTRIES:
        raise BadParcel(_("The zip holds more than %d files. Split it.") % MOST_ENTRIES)
    if sum(info.file_size for _name, info in entries) > MOST_BYTES:
        raise BadParcel(_("The zip unpacks to more than %d MB. Split it.") % (MOST_BYTES // MEGABYTE))
    if any(info.flag_bits & ENCRYPTED for _name, info in entries):
        raise BadParcel(_("The zip has a password. Zip the files again without one."))
    items = (Item(path, info.file_size, partial(archive.open, info)) for path, info in entries)
    if not (parcels := _group(sorted(items, key=lambda item: item.path))):
        raise BadParcel(_("The zip holds no activity or question files."))
    return parcels


def write_zip(target: IO[bytes], name: str, source: str, media: Iterable[tuple[str, bytes]]) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr(f"{name}.yaml", source.encode(), zipfile.ZIP_DEFLATED)
        for filename, data in media:
            archive.writestr(f"{MEDIA}/{filename}", data)


def _path(info: zipfile.ZipInfo) -> PurePosixPath:
    name = info.filename
    if not info.flag_bits & UTF_8_NAME:
        # macOS writes names in UTF-8 without saying so, and with accents apart from their letters.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(normalize("NFC", name).replace("\\", "/"))


def _is_junk(path: PurePosixPath) -> bool:
    return any(part.lower() in JUNK or (part.startswith(".") and part != "..") for part in path.parts)


def _group(items: list[Item]) -> list[Parcel]:
    folders: dict[PurePosixPath, list[Item]] = defaultdict(list)
    media: dict[PurePosixPath, list[Item]] = defaultdict(list)
    for item in items:
        folder = item.path.parent
        # A folder of lessons about the media is not a folder of pictures.
        if folder.name.lower() == MEDIA and not Parcel(item).is_yaml:
            media[folder.parent].append(item)
        else:
            folders[folder].append(item)
    parcels = [Parcel(item, media[folder], len(files) == 1) for folder, files in folders.items() for item in files]
    return parcels + [Parcel(item) for folder, files in media.items() if folder not in folders for item in files]
