"""What a program's file is. Its name and the type that it claims are not believed."""

import re

from activities.media.kinds import FORMATS

TEXT = "text/plain; charset=utf-8"
OTHER = "application/octet-stream"
LONGEST_NAME = 120
# No browser runs script from any of these. HTML and SVG are text like any other.
OPENINGS = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    **{FORMATS[suffix].content_type: FORMATS[suffix].opening for suffix in ("mp4", "webm", "wav")},
}


def content_type(data: bytes) -> str:
    for name, opening in OPENINGS.items():
        if re.match(opening, data[:128], re.DOTALL):
            return name
    try:
        return OTHER if "\0" in data.decode() else TEXT
    except UnicodeDecodeError:
        return OTHER


def plain_name(name: str) -> str:
    """With no folder, and nothing that could disguise its ending or break a header."""
    return re.sub(r"[^\w .()+-]", "_", re.split(r"[/\\]", name)[-1])[-LONGEST_NAME:].strip(". ") or "file"
