"""Activity scripts. They see students' answers, so they run in the local sandbox unless UNSANDBOX_SCRIPTS is on."""

import json
import os
import threading
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from pydantic import BaseModel, JsonValue

from activities.engine import ScriptOutcome, TurnFailed
from codeexec import running, sandbox
from codeexec.limits import Limits
from codeexec.local import prepared
from codeexec.programs import Program, Unavailable, UnknownLanguage

LIMITS = Limits(processes=8)
MAX_PRINTED = 10_000
HARNESS = Path(__file__).with_name("script_harness.py").read_bytes()

# More than the cores, so that one endless script does not hold up the others; few enough to fit in memory.
_places = threading.BoundedSemaphore(min(2 * (os.cpu_count() or 1), 8))


class Reply(BaseModel):
    """What the harness wrote. A script shares the harness's process, so this is no more trusted than it is."""

    metadata: dict[str, JsonValue] | None = None
    result: dict[str, JsonValue] | None = None
    error: str = "The script ended without a result."


class Ran(NamedTuple):
    reply: bytes
    printed: str
    exit_code: int | None
    stopped: str  # why, if it did not end by itself


def on_unsandbox() -> bool:
    return settings.UNSANDBOX_SCRIPTS and running.backend_name() == "unsandbox"


def problem() -> str | None:
    """Why no script can run, with the fix."""
    return running.problem() if on_unsandbox() else sandbox.problem()


def run_script(source: str, metadata: dict[str, Any], answer: str) -> ScriptOutcome:
    """The engine's way to run a script. Raises TurnFailed, whose detail tells the author what went wrong."""
    request = json.dumps({"source": source, "metadata": metadata, "answer": answer})
    try:
        ran = _run_on_unsandbox(request) if on_unsandbox() else _run_here(request, "matplotlib" in source)
    except (sandbox.SandboxUnavailable, Unavailable, UnknownLanguage, OSError) as error:
        notice = "This activity needs to run a script, which this site cannot do just now. Please tell your teacher."
        raise TurnFailed(notice, str(error)) from error

    printed = ran.printed
    if len(printed) > MAX_PRINTED:
        printed = f"{printed[: MAX_PRINTED // 2]}\n…\n{printed[-MAX_PRINTED // 2 :]}"
    if ran.stopped:
        raise _failure(f"The script was stopped: {ran.stopped}", printed)
    if not ran.reply:
        raise _failure(f"The script ended without a result (exit code {ran.exit_code}).", printed)
    try:
        reply = Reply.model_validate_json(ran.reply)
        json.dumps([reply.metadata, reply.result], allow_nan=False)
    except ValueError as error:
        raise _failure("The script's result is not valid JSON, or is nested too deeply.", printed) from error
    if reply.metadata is None:
        raise _failure(reply.error[:MAX_PRINTED], printed)
    return ScriptOutcome(reply.metadata, reply.result, printed)


def _run_here(request: str, draws: bool) -> Ran:
    with _places:
        files = {"harness.py": HARNESS, **(prepared.fonts() if draws else {})}
        done = sandbox.run([*sandbox.PYTHON, "-u", "harness.py"], files=files, stdin=request.encode(), limits=LIMITS)
    stopped = f"it {LIMITS.describe(done.exceeded)}." if done.exceeded else ""
    return Ran(done.stdout, done.stderr.decode(errors="replace"), done.exit_code, stopped)


def _run_on_unsandbox(request: str) -> Ran:
    env = {"MPLBACKEND": "Agg", "PYTHONUNBUFFERED": "1"}
    done = running.execute(Program("python", HARNESS.decode(), stdin=request, env=env, ttl=LIMITS.seconds))
    stopped = "" if done.status == "completed" else done.error or done.status
    return Ran(done.stdout.encode(), done.stderr, done.exit_code, stopped)


def _failure(reason: str, printed: str) -> TurnFailed:
    notice = "The activity could not work out what happens next. No attempt was used, so please try again."
    return TurnFailed(notice, f"{reason}\nIt printed:\n{printed}" if printed else reason)
