"""The back end that runs programs on this machine, in the sandbox."""

from codeexec import sandbox
from codeexec.limits import Limits
from codeexec.programs import Cancelled, Program, Result, Unavailable, UnknownLanguage, never


def problem() -> str | None:
    return sandbox.problem()


def languages() -> list[str]:
    return [] if problem() else ["python"]


def takes_input(language: str) -> bool:
    return language in languages()


def execute(program: Program, cancelled: Cancelled = never) -> Result:
    if reason := problem():
        raise Unavailable(reason)
    if program.language not in languages():
        raise UnknownLanguage(f"{program.language} cannot be run here.")
    limits = Limits(seconds=program.ttl or 10)
    files = {"main.py": program.code.encode()}
    done = sandbox.run([*sandbox.PYTHON, "-u", "main.py"], files=files, stdin=program.stdin.encode(), limits=limits)
    out, errors = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    if done.exceeded:
        error = f"The program {limits.describe(done.exceeded)}."
        return Result("timeout" if done.exceeded == "time" else "failed", out, errors, None, done.seconds, error)
    return Result("completed", out, errors, done.exit_code, done.seconds)
