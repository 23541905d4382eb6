"""Uploaded files on this machine's disk."""

from contextlib import suppress

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class Storage(FileSystemStorage):
    def _save(self, name: str, content: File) -> str:
        """Django leaves behind what it had written when the disk filled, and no row would lead to it."""
        try:
            return super()._save(name, content)  # type: ignore[misc]
        except OSError:
            with suppress(OSError):
                self.delete(name)
            raise
