"""Feed a running sandbox its input, collect its output, and notice when it passes a limit."""

import os
import selectors
import time
from contextlib import suppress
from io import FileIO

import psutil

from codeexec.bubblewrap import GREETING, SCRATCH
from codeexec.limits import Exceeded, Limits

SECONDS_BETWEEN_LOOKS = 0.05
KERNEL_BYTES_PER_FILE = 1024


def watch(
    pid: int, stdin: bytes, feed: FileIO, out: FileIO, errors: FileIO, limits: Limits
) -> tuple[bytes, bytes, Exceeded | None]:
    """Returns when a limit is passed or the pipes close. bubblewrap holds them open until it exits."""
    unsent = memoryview(stdin)
    stdout, stderr = bytearray(), bytearray()
    exceeded: Exceeded | None = None
    deadline = time.monotonic() + limits.seconds
    next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
    os.set_blocking(feed.fileno(), False)
    with selectors.DefaultSelector() as pipes:
        pipes.register(feed, selectors.EVENT_WRITE)
        pipes.register(out, selectors.EVENT_READ, stdout)
        pipes.register(errors, selectors.EVENT_READ, stderr)
        while pipes.get_map() and not exceeded:
            for ready, _ in pipes.select(next_look - time.monotonic()):
                if ready.fileobj is feed:
                    if not (unsent := _send(feed, unsent)):
                        pipes.unregister(feed)
                        feed.close()
                elif piece := os.read(ready.fd, 65536):
                    room = limits.output + len(GREETING) - len(stdout) - len(stderr)
                    ready.data.extend(piece[:room])
                    if len(piece) > room:
                        exceeded = "output"
                else:
                    pipes.unregister(ready.fd)
            if pipes.get_map() and time.monotonic() >= next_look:
                if time.monotonic() >= deadline:
                    exceeded = "time"
                elif _memory_in_use(pid) > limits.memory:
                    exceeded = "memory"
                next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
    return bytes(stdout[len(GREETING) :]), bytes(stderr), exceeded


def _send(feed: FileIO, unsent: memoryview) -> memoryview:
    """Write what fits, and give back the rest."""
    try:
        return unsent[feed.write(unsent) or 0 :]
    except BrokenPipeError:
        return unsent[:0]


def _memory_in_use(pid: int) -> int:
    """The kernel limits each process alone, and an ordinary user has no control group, so the total is watched."""
    resident = files = 0
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error, OSError):
            resident += process.memory_info().rss
            # Empty files take none of the disk limit, but each takes kernel memory.
            scratch = os.statvfs(f"/proc/{process.pid}/root{SCRATCH}")
            files = scratch.f_files - scratch.f_ffree
    return resident + files * KERNEL_BYTES_PER_FILE
