"""Feed a running sandbox its input, collect its output, and notice when it passes a limit."""

import os
import selectors
import time
from io import FileIO
from typing import Literal

from codeexec.bubblewrap import GREETING
from codeexec.limits import Exceeded
from codeexec.programs import Cancelled
from codeexec.usage import Usage

SECONDS_BETWEEN_LOOKS = 0.05
Stop = Exceeded | Literal["cancelled"]


def watch(
    usage: Usage, stdin: bytes, feed: FileIO, out: FileIO, errors: FileIO, cancelled: Cancelled
) -> tuple[bytes, bytes, Stop | None]:
    """Returns when a limit is passed or the pipes close. bubblewrap holds them open until it exits."""
    limits = usage.limits
    unsent = memoryview(b"\n" + stdin)
    stdout, stderr = bytearray(), bytearray()
    stop: Stop | None = None
    deadline = time.monotonic() + limits.seconds
    next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
    os.set_blocking(feed.fileno(), False)
    with selectors.DefaultSelector() as pipes:
        pipes.register(out, selectors.EVENT_READ, stdout)
        pipes.register(errors, selectors.EVENT_READ, stderr)
        while pipes.get_map() and not stop:
            for ready, _ in pipes.select(next_look - time.monotonic()):
                if ready.fileobj is feed:
                    if not (unsent := _send(feed, unsent)):
                        pipes.unregister(feed)
                        feed.close()
                elif piece := os.read(ready.fd, 65536):
                    if ready.fileobj is out and not stdout:  # the greeting
                        usage.begin()
                        pipes.register(feed, selectors.EVENT_WRITE)
                    room = limits.output + len(GREETING) - len(stdout) - len(stderr)
                    ready.data.extend(piece[:room])
                    if len(piece) > room:
                        stop = "output"
                else:
                    pipes.unregister(ready.fd)
            if pipes.get_map() and not stop and time.monotonic() >= next_look:
                stop = "cancelled" if cancelled() else "time" if time.monotonic() >= deadline else usage.exceeded()
                next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
    return bytes(stdout[len(GREETING) :]), bytes(stderr), stop


def _send(feed: FileIO, unsent: memoryview) -> memoryview:
    """Write what fits, and give back the rest."""
    try:
        return unsent[feed.write(unsent) or 0 :]
    except BrokenPipeError:
        return unsent[:0]
