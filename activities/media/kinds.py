"""The kinds of file that are accepted, and their names."""

import re
from typing import NamedTuple

from django.urls import register_converter
from django.urls.converters import StringConverter

MB = 1024 * 1024
LIMITS = {"picture": 20 * MB, "audio": 50 * MB, "video": 200 * MB, "document": 50 * MB, "captions": 2 * MB}
NAME = r"\w[\w.-]{0,130}\.[A-Za-z0-9]{2,4}"


class BadAttachment(Exception):
    """The message says why, in words for the teacher."""


class Format(NamedTuple):
    kind: str
    content_type: str
    # How its first bytes look. Pictures and captions have none, because they are read whole.
    opening: bytes = b""


MPEG4 = rb"....ftyp(?!hei|mif1|avif)"
EBML = rb"\x1a\x45\xdf\xa3.{0,64}webm"
# No browser runs script from any of these as a page, which is why SVG is not here.
FORMATS = {
    "png": Format("picture", "image/png"),
    "jpg": Format("picture", "image/jpeg"),
    "jpeg": Format("picture", "image/jpeg"),
    "gif": Format("picture", "image/gif"),
    "webp": Format("picture", "image/webp"),
    "mp3": Format("audio", "audio/mpeg", rb"ID3|\x00*\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"),
    "m4a": Format("audio", "audio/mp4", MPEG4),
    "wav": Format("audio", "audio/wav", rb"RIFF....WAVE"),
    "ogg": Format("audio", "audio/ogg", rb"OggS"),
    "opus": Format("audio", "audio/ogg", rb"OggS"),
    "flac": Format("audio", "audio/flac", rb"fLaC"),
    "mp4": Format("video", "video/mp4", MPEG4),
    "m4v": Format("video", "video/mp4", MPEG4),
    "mov": Format("video", "video/quicktime", MPEG4),
    "webm": Format("video", "video/webm", EBML),
    "pdf": Format("document", "application/pdf", rb"\s*(\xef\xbb\xbf)?%PDF-"),
    "vtt": Format("captions", "text/vtt; charset=utf-8"),
    "srt": Format("captions", "text/vtt; charset=utf-8"),  # Converted as it arrives.
}
REFERENCE = re.compile(rf"(?<![\w/.-])media/({NAME})(?![\w-])")


def suffix_of(name: str) -> str:
    return name.rpartition(".")[2].lower()


def format_of(name: str) -> Format:
    return FORMATS[suffix_of(name)]


def names_in(source: str) -> list[str]:
    """The files that a text refers to, each once, in order."""
    return list(dict.fromkeys(REFERENCE.findall(source)))


class FileName(StringConverter):
    """For URL patterns."""

    regex = NAME


register_converter(FileName, "media_name")
