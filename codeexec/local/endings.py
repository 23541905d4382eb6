"""How a run ended, in words for the person who wrote the program."""

import re
import signal

from django.utils.translation import gettext as _

from codeexec.limits import MB, Exceeded, Limits
from codeexec.programs import Artifact, Result
from codeexec.sandbox import Finished

# When the kernel refuses, the program ends by itself, in its own language's words.
REFUSALS: dict[Exceeded, str] = {
    "processes": r"Cannot fork|fork.*Resource temporarily unavailable|can't start new thread|can't create Thread"
    r"|^BlockingIOError: \[Errno 11\]|failed to (spawn|create new OS) thread",
    "memory": r"^[\w.]*MemoryError|std::bad_alloc|out of memory|[Cc]annot allocate|memory allocation of \d+ bytes"
    r"|failed to allocate memory|Array buffer allocation failed",
    "disk": r"No space left on device|File too large|File size limit exceeded",
}


def result(finished: Finished, limits: Limits) -> Result:
    stdout, stderr = (printed.decode(errors="replace") for printed in (finished.stdout, finished.stderr))
    artifacts = [Artifact(name, data) for name, data in finished.kept.items()]
    if finished.cancelled:
        return Result("cancelled", stdout, stderr, None, finished.seconds)
    if exceeded := finished.exceeded or _refusal(finished, stderr):
        code = None if finished.exceeded else finished.exit_code
        error = _limit(exceeded, limits)
        return Result(
            "timeout" if exceeded == "time" else "failed", stdout, stderr, code, finished.seconds, error, artifacts
        )
    return Result("completed", stdout, stderr, finished.exit_code, finished.seconds, _crash(finished), artifacts)


def _refusal(finished: Finished, stderr: str) -> Exceeded | None:
    # Bash exits with 0 however its background jobs fare.
    if not finished.exit_code and "fork: retry: Resource" not in stderr:
        return None
    lines = [line[:300] for line in (stderr[:4000] + "\n" + stderr[-4000:]).splitlines()]
    return next((limit for limit, words in REFUSALS.items() if any(re.search(words, line) for line in lines)), None)


def _limit(exceeded: Exceeded, limits: Limits) -> str:
    return {
        "time": _("The program was stopped after %(time)g s. Does it have a loop that never ends?"),
        "memory": _("The program was stopped because it needed more than %(memory)g MB of memory."),
        "output": _("The program was stopped because it printed more than %(output)g MB."),
        "processes": _("The program was stopped because it started too many processes or threads."),
        "disk": _("The program was stopped because it filled its %(disk)g MB of disk space."),
    }[exceeded] % {
        "time": limits.seconds,
        "memory": limits.memory / MB,
        "output": limits.output / MB,
        "disk": limits.disk / MB,
    }


def _crash(finished: Finished) -> str:
    if finished.exit_code == 128 + signal.SIGSEGV:
        return _(
            "The program crashed by using memory that is not its own. Look for a bad pointer or index, "
            "endless recursion, or a request for too much memory."
        )
    return ""
