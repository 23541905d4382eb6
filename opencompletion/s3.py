"""Files in an S3 bucket. Nobody is sent to the bucket: files are read from it, behind our own access checks."""

import io
import uuid
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from storages.backends.s3 import S3Storage


def fault() -> str | None:
    try:
        name = default_storage.save(f"trial-{uuid.uuid4().hex}", ContentFile(b"trial"))
        with default_storage.open(name) as file:
            file.read()
        default_storage.delete(name)
    except (Boto3Error, BotoCoreError, ClientError, ValueError) as error:
        return f"{error}. Check S3_BUCKET, S3_ENDPOINT, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
    return None


class Storage(S3Storage):
    def _open(self, name: str, mode: str = "rb") -> File:
        """django-storages would download the whole of a video to give one range of it."""
        file = super()._open(name, mode)
        return StreamedFile(file.obj, name) if mode == "rb" else file


class StreamedFile(File):
    def __init__(self, stored: Any, name: str) -> None:
        super().__init__(io.BufferedReader(Stream(stored)), name)
        self.stored, self.size = stored, stored.content_length

    def open(self, *args: Any, **options: Any) -> "StreamedFile":
        self.close()
        self.file = io.BufferedReader(Stream(self.stored))
        return self


class Stream(io.RawIOBase):
    """Reads on from wherever it was last put, with one request."""

    def __init__(self, stored: Any) -> None:
        self.stored, self.position = stored, 0
        self.body: Any = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self.position, self.stored.content_length)[whence]
        if position != self.position:
            self._hang_up()
            self.position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.stored.content_length:
            return 0
        if self.body is None:
            self.body = self.stored.get(Range=f"bytes={self.position}-")["Body"]
        data = self.body.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _hang_up(self) -> None:
        if self.body is not None:
            self.body.close()
            self.body = None
