"""Compile a program in a sandbox of its own, so that compiling takes none of the program's time or disk."""

from collections import deque

from codeexec import sandbox
from codeexec.languages import extension
from codeexec.limits import MB, Limits
from codeexec.local import leftovers, prepared
from codeexec.local.toolchains import BUILT, GO_CACHE, SPARE_ADDRESSES, Toolchain
from codeexec.programs import Cancelled

LIMITS = Limits(
    seconds=60,
    memory=1024 * MB,
    processes=256,  # Rust's linker starts a thread for each core
    disk=256 * MB,
    output=1 * MB,
    open_files=1024,
    spare_addresses=SPARE_ADDRESSES,
    niceness=10,
    stop_when_full=True,
)
MAX_BUILT = 16 * MB

# A graded program is run once for each test.
_recent: deque[tuple[str, str, sandbox.Finished]] = deque(maxlen=8)


def build(language: str, code: str, toolchain: Toolchain, cancelled: Cancelled) -> sandbox.Finished:
    """If it compiled, `kept` holds the executable."""
    for *source, finished in _recent.copy():
        if source == [language, code]:
            return finished
    cache = {GO_CACHE: prepared.go_cache(toolchain)} if language == "go" else {}
    finished = sandbox.run(
        toolchain.command(toolchain.recipe.compile),
        files={f"main.{extension(language)}": code.encode()},
        limits=LIMITS,
        shown={**toolchain.shown, **cache},
        cancelled=cancelled,
        keep=_executable,
    )
    if succeeded(finished):
        _recent.append((language, code, finished))
    return finished


def succeeded(finished: sandbox.Finished) -> bool:
    return finished.exit_code == 0 and BUILT in finished.kept


def _executable(folder: int) -> dict[str, bytes]:
    built = leftovers.read(folder, BUILT, MAX_BUILT)
    return {BUILT: built} if built else {}
