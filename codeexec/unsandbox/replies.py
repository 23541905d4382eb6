"""Read a job's last reply. Every field is optional, and none is trusted."""

import base64
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from codeexec.limits import MB, Limits
from codeexec.programs import MAX_ARTIFACT_BYTES, MAX_ARTIFACTS, Artifact, Result, Status, Unavailable
from codeexec.unsandbox.wire import quoted

FINAL = ("completed", "failed", "timeout", "cancelled")
MAX_OUTPUT = Limits().output
MAX_NAME = 200


def is_final(reply: dict[str, Any]) -> bool:
    return reply.get("status") in (None, *FINAL)


def tells_of_a_run(reply: dict[str, Any]) -> bool:
    return _exit_code(reply) is not None or reply.get("success") is True or any(map(reply.get, ("stdout", "stderr")))


def result(reply: dict[str, Any], ttl: int) -> Result:
    status: Status = reply.get("status") or "completed"
    said = quoted(reply.get("error"), reply.get("message"))
    exit_code, succeeded = _exit_code(reply), reply.get("success")
    if status == "completed" and exit_code is None and (succeeded is False or (said and not succeeded)):
        status = "failed"
    # With no sign that the program ran, the fault cannot be laid on it.
    if not tells_of_a_run(reply) and (status == "failed" or not reply.get("status") or "result" in reply):
        raise Unavailable(f"Unsandbox gave no result for the program ({said or 'no reason given'}).")
    if status == "completed" and exit_code is None:
        exit_code = 0
    if status == "timeout":
        said = _("The program ran for more than %(seconds)d seconds.") % {"seconds": ttl}

    notes = [said]
    stdout, stderr = (_text(reply.get(stream)).encode() for stream in ("stdout", "stderr"))
    if len(stdout) + len(stderr) > MAX_OUTPUT:
        stdout = stdout[:MAX_OUTPUT]
        stderr = stderr[: MAX_OUTPUT - len(stdout)]
        status = "failed" if status == "completed" else status
        notes.append(_("The program produced more than %(size)d MB of output.") % {"size": MAX_OUTPUT // MB})
    artifacts, left_out = _artifacts(reply)
    if left_out:
        notes.append(
            _("Some of the program's files were left out: they could not be read, or passed %(count)d or %(size)d MB.")
            % {"count": MAX_ARTIFACTS, "size": MAX_ARTIFACT_BYTES // MB}
        )
    output = (stdout.decode(errors="ignore"), stderr.decode(errors="ignore"))
    return Result(status, *output, exit_code, _seconds(reply), " ".join(filter(None, notes)), artifacts)


def _text(value: object) -> str:
    """JSON can hold half a surrogate pair, which no database or page can."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _exit_code(reply: dict[str, Any]) -> int | None:
    code = reply.get("exit_code")
    return code if type(code) is int and abs(code) < 2**15 else None


def _seconds(reply: dict[str, Any]) -> float:
    times = map(reply.get, ("total_time_ms", "execution_time_ms"))
    return next((each / 1000 for each in times if isinstance(each, int | float) and 0 <= each < 1e9), 0)


def _artifacts(reply: dict[str, Any]) -> tuple[list[Artifact], bool]:
    """Those that are kept, and whether any was not. The stated type and size are ignored."""
    kept: list[Artifact] = []
    room, left_out = MAX_ARTIFACT_BYTES, False
    for entry in _entries(reply):
        if len(kept) == MAX_ARTIFACTS:
            return kept, True
        data = _content(entry)
        if data is None or len(data) > room:
            left_out = True
            continue
        room -= len(data)
        name = _text(entry.get("filename") or entry.get("name")).replace("\\", "/").rpartition("/")[2]
        name = "".join(filter(str.isprintable, name[-MAX_NAME:]))
        kept.append(Artifact(name if name.strip(". ") else f"file-{len(kept) + 1}", data))
    return kept, left_out


def _entries(reply: dict[str, Any]) -> Iterator[dict[str, Any]]:
    listed = reply.get("artifacts")
    entries = listed if listed and isinstance(listed, list) else [reply.get("artifact")]
    return (entry for entry in entries if entry and isinstance(entry, dict))


def _content(entry: dict[str, Any]) -> bytes | None:
    for field in ("content_base64", "data", "content"):
        if isinstance(text := entry.get(field), str):
            try:
                return base64.b64decode("".join(text.split()), validate=True)
            except ValueError:
                return None
    return None
