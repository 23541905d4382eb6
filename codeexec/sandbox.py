"""Run a program that nobody trusts, in bubblewrap. There is no way to run one outside it."""

import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from io import FileIO
from pathlib import PurePosixPath

from codeexec import bubblewrap, syscalls
from codeexec.limits import Exceeded, Limits
from codeexec.watching import watch

# -S leaves out packages installed beside the interpreter, and their start-up hooks.
PYTHON = (bubblewrap.PYTHON, "-S", "-B")
INSTALL = "Install bubblewrap 0.8 or later (on Debian or Ubuntu: sudo apt install bubblewrap), then restart the site."


class SandboxUnavailable(Exception):
    """This machine cannot run the sandbox. The message says why, and what to do."""


@dataclass(frozen=True)
class Finished:
    stdout: bytes
    stderr: bytes
    exit_code: int  # 128 + N after signal N
    seconds: float
    exceeded: Exceeded | None


def run(
    argv: Sequence[str], *, files: Mapping[str, bytes] | None = None, stdin: bytes = b"", limits: Limits | None = None
) -> Finished:
    """Run `argv` in a new, empty folder holding copies of `files`. Safe to call from many threads."""
    if reason := problem():
        raise SandboxUnavailable(reason)
    for name in files or {}:
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise ValueError(f"The file name {name!r} leads out of the program's folder.")
    return _run(argv, files or {}, stdin, limits or Limits())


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
        trial = _run([*PYTHON, "-c", "import numpy"], {}, b"", Limits(seconds=60))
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


def _run(argv: Sequence[str], files: Mapping[str, bytes], stdin: bytes, limits: Limits) -> Finished:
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
                bubblewrap.command(argv, copies, seccomp, limits),
                stdin=their_input,
                stdout=their_output,
                stderr=their_errors,
                pass_fds=[seccomp, *copies.values()],
                env={},  # bubblewrap's own environment can be read from inside
                start_new_session=True,  # no terminal to type into, and one group to kill
            )
        try:
            stdout, stderr, exceeded = watch(process.pid, stdin, feed, out, errors, limits)
        finally:
            # The group holds the sandbox's first process, and the kernel kills all the rest with that one.
            os.killpg(process.pid, signal.SIGKILL)
            code = process.wait()
    return Finished(stdout, stderr, code if code >= 0 else 128 - code, time.monotonic() - started, exceeded)


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[FileIO, FileIO]:
    read, write = os.pipe()
    os.fchmod(read, 0o666)  # so that a program running as another user can open /dev/stdin and /dev/stdout
    return reader.enter_context(FileIO(read, "r")), writer.enter_context(FileIO(write, "w"))
