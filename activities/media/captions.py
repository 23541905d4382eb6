"""WebVTT or SRT as people save them, to the WebVTT in UTF-8 that browsers read."""

import re

from django.utils.translation import gettext as _

from activities.format.decoding import UnreadableFile, decode
from activities.media.kinds import BadAttachment

TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})[,.](\d{1,3})"
TIMING = re.compile(rf"{TIME}\s*-->\s*{TIME}")
# Styling that only SRT players know, which a browser would show as text or drop with the words after it.
FOREIGN_STYLE = re.compile(r"\{\\[^{}]*\}|</?font\b[^<>]*>", re.IGNORECASE)
NOT_A_TAG = re.compile(r"<(?!/?[biu]>)")


def to_webvtt(data: bytes) -> bytes:
    try:
        lines = decode(data).strip().splitlines()
    except UnreadableFile as error:
        raise BadAttachment(str(error)) from None
    is_webvtt = bool(lines) and lines[0].startswith("WEBVTT")
    cues: list[list[str]] = []
    for number, line in enumerate(lines):
        if timing := TIMING.match(line.strip()):
            times = f"{_time(*timing.groups()[:4])} --> {_time(*timing.groups()[4:])}"
            lines[number] = times + line.strip()[timing.end() :]
            if cues and lines[number - 1].strip().isdecimal():
                cues[-1].pop()  # It was this cue's number.
            cues.append([times])
        elif re.match(r"\s*\d+:\d.*->", line):
            raise BadAttachment(
                _("The times in “%(line)s” cannot be read. Write them like 00:01:02.000 --> 00:01:05.500.")
                % {"line": line[:60]}
            )
        elif cues and line.strip():
            cues[-1].append(NOT_A_TAG.sub("&lt;", FOREIGN_STYLE.sub("", line)).replace("-->", "--&gt;"))
    if not cues:
        raise BadAttachment(_("It has no timed captions. Save it as WebVTT or SRT."))
    if not is_webvtt:
        lines = ["WEBVTT", *("\n" + "\n".join(filter(None, cue)) for cue in cues)]
    return ("\n".join(lines) + "\n").encode()


def _time(hours: str | None, minutes: str, seconds: str, fraction: str) -> str:
    return f"{int(hours or 0):02}:{minutes:0>2}:{seconds:0>2}.{fraction:0<3}"
