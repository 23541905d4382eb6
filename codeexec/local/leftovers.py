"""The files that a program leaves in its folder. It chose their names, kinds and sizes."""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from codeexec.programs import MAX_ARTIFACT_BYTES, MAX_ARTIFACTS

MAX_DEPTH = 3
MAX_ENTRIES = 200  # looked at in each folder
# Never through a link, which would lead to the server's files, and never waiting on a pipe.
READ = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK


class Artifacts:
    """Keeps what fits. `left_out` then says whether there was more."""

    def __init__(self, given: Collection[str]) -> None:
        self.given = given
        self.left_out = False

    def __call__(self, folder: int) -> dict[str, bytes]:
        kept: dict[str, bytes] = {}
        room = MAX_ARTIFACT_BYTES
        for count, (parent, name, path) in enumerate(self._walk(folder, "")):
            if count > MAX_ENTRIES:
                self.left_out = True
                break
            if name is None or path in self.given:
                continue
            if len(kept) < MAX_ARTIFACTS and (data := read(parent, name, room)) is not None:
                kept[os.fsencode(path).decode(errors="replace")] = data
                room -= len(data)
            else:
                self.left_out = True
        return kept

    def _walk(self, folder: int, prefix: str) -> Iterator[tuple[int, str | None, str]]:
        """Files and folders, so that both count towards the bound on work. A folder has no name."""
        with suppress(OSError), os.scandir(folder) as listing:
            entries = list(islice(listing, MAX_ENTRIES))
            self.left_out |= next(listing, None) is not None
            # Short names first, so that figure-2 comes before figure-10.
            for entry in sorted(entries, key=lambda entry: (len(entry.name), entry.name)):
                if entry.name.startswith(".") or entry.name == "__pycache__":
                    continue
                if entry.is_file(follow_symlinks=False):
                    yield folder, entry.name, prefix + entry.name
                elif entry.is_dir(follow_symlinks=False) and prefix.count("/") < MAX_DEPTH:
                    yield folder, None, prefix + entry.name
                    with suppress(OSError):
                        inner = os.open(entry.name, READ | os.O_DIRECTORY, dir_fd=folder)
                        try:
                            yield from self._walk(inner, f"{prefix}{entry.name}/")
                        finally:
                            os.close(inner)


def read(folder: int, name: str, most: int) -> bytes | None:
    """None unless it is an ordinary file of at most `most` bytes."""
    with suppress(OSError), open(name, "rb", opener=lambda path, _: os.open(path, READ, dir_fd=folder)) as file:
        facts = os.fstat(file.fileno())
        if stat.S_ISREG(facts.st_mode) and facts.st_size <= most:
            return file.read(facts.st_size)
    return None
