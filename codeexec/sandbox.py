"""Run a program that nobody trusts, in bubblewrap. There is no way to run one outside it."""

import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from io import FileIO
from pathlib import Path, PurePosixPath

from codeexec import bubblewrap, syscalls
from codeexec.limits import Exceeded, Limits
from codeexec.programs import Cancelled, never
from codeexec.usage import Usage
from codeexec.watching import watch

# -S leaves out packages installed beside the interpreter, and their start-up hooks.
PYTHON = (bubblewrap.PYTHON, "-S", "-B")
INSTALL = "Install bubblewrap 0.8 or later (on Debian or Ubuntu: sudo apt install bubblewrap), then restart the site."


class SandboxUnavailable(Exception):
    """This machine cannot run the sandbox. The message says why, and what to do."""


# Given a descriptor of the program's folder after its end, reads the files worth keeping.
Keep = Callable[[int], Mapping[str, bytes]]


@dataclass(frozen=True)
class Finished:
    stdout: bytes
    stderr: bytes
    exit_code: int  # 128 + N after signal N
    seconds: float
    exceeded: Exceeded | None
    cancelled: bool = False
    kept: Mapping[str, bytes] = field(default_factory=dict)


def run(
    argv: Sequence[str],
    *,
    files: Mapping[str, bytes] | None = None,
    stdin: bytes = b"",
    limits: Limits | None = None,
    shown: Mapping[str, Path] | None = None,
    cancelled: Cancelled = never,
    keep: Keep | None = None,
) -> Finished:
    """Run `argv` in a new, empty folder holding copies of `files`. Safe to call from many threads.

    `shown` is more for it to read, as {path inside: path outside}.
    """
    if reason := problem():
        raise SandboxUnavailable(reason)
    for name in files or {}:
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise ValueError(f"The file name {name!r} leads out of the program's folder.")
    return _run(argv, files or {}, stdin, limits or Limits(), shown or {}, cancelled, keep)


@cache
def problem() -> str | None:
    """Why the sandbox cannot be used here, with the fix; None if a trial program ran in it."""
    if sys.platform != "linux":
        return (
            "The sandbox needs Linux. To use scripts, run the site in a Linux virtual machine or container "
            "(on Windows, in WSL 2)."
        )
    if platform.machine() not in syscalls.MACHINES:
        return f"The sandbox does not support {platform.machine()}. Run the site on 64-bit Intel, AMD or Arm Linux."
    if not shutil.which("bwrap"):
        return f"bubblewrap is not installed. {INSTALL}"
    try:
        trial = _run([*PYTHON, "-c", "import numpy"], {}, b"", Limits(seconds=60), {}, never, None)
    except OSError as error:
        return f"bubblewrap could not be started ({error}). {INSTALL}"
    if trial.exit_code == 0:
        return None
    said = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"exit code {trial.exit_code}"
    return f"The sandbox could not start ({said}). {_fix(said)}"


def _fix(said: str) -> str:
    if "Unknown option" in said:
        return INSTALL
    if any(program in said for program in ("execvp setpriv", "execvp choom", "execute prlimit")):
        return "Install util-linux, then restart the site."
    if said.startswith(("bwrap:", "setpriv:")):
        return (
            "It needs user namespaces, which this system seems to block. On Ubuntu 24.04 or later, give bwrap an "
            "AppArmor profile that allows them. In Docker, run as a user other than root, with --security-opt "
            "seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined. "
            "The steps are in docs/sandbox.md."
        )
    return "Check that Python and the site's packages are installed and readable by every user (chmod -R a+rX)."


def _run(
    argv: Sequence[str],
    files: Mapping[str, bytes],
    stdin: bytes,
    limits: Limits,
    shown: Mapping[str, Path],
    cancelled: Cancelled,
    keep: Keep | None,
) -> Finished:
    started = time.monotonic()
    with ExitStack() as ours:
        with ExitStack() as theirs:

            def descriptor(content: bytes) -> int:
                file = theirs.enter_context(tempfile.TemporaryFile())
                file.write(content)
                file.seek(0)
                return file.fileno()

            copies = {name: descriptor(content) for name, content in files.items()}
            seccomp = descriptor(syscalls.compile_filter(platform.machine()))
            their_input, feed = _pipe(theirs, ours)
            out, their_output = _pipe(ours, theirs)
            errors, their_errors = _pipe(ours, theirs)
            process = subprocess.Popen(
                bubblewrap.command(argv, copies, seccomp, limits, shown),
                stdin=their_input,
                stdout=their_output,
                stderr=their_errors,
                pass_fds=[seccomp, *copies.values()],
                env={},  # bubblewrap's own environment can be read from inside
                process_group=0,  # one group to kill; not a session, in which niceness would count for nothing
            )
        usage = Usage(process.pid, limits)
        ours.callback(usage.close)
        try:
            stdout, stderr, stop = watch(usage, stdin, feed, out, errors, cancelled)
        finally:
            # The group holds the sandbox's first process, and the kernel kills all the rest with that one.
            os.killpg(process.pid, signal.SIGKILL)
            code = process.wait()
        seconds = time.monotonic() - started
        if not stop and code and usage.disk_is_full():
            stop = "disk"
        if keep and usage.folder is None and not stop:
            said = stderr.decode(errors="replace").strip() or "as root, it needs the capability SYS_PTRACE"
            raise SandboxUnavailable(f"The site cannot read the sandbox's folder ({said}).")
        kept = keep(usage.folder) if keep and usage.folder is not None else {}
    exceeded = None if stop == "cancelled" else stop
    return Finished(stdout, stderr, code if code >= 0 else 128 - code, seconds, exceeded, stop == "cancelled", kept)


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[FileIO, FileIO]:
    read, write = os.pipe()
    os.fchmod(read, 0o666)  # so that a program running as another user can open /dev/stdin and /dev/stdout
    return reader.enter_context(FileIO(read, "r")), writer.enter_context(FileIO(write, "w"))
