"""What a running sandbox is using.

The kernel limits each process alone, and an ordinary user has no control group, so the total is watched.
"""

import os
from contextlib import suppress

import psutil

from codeexec.bubblewrap import SCRATCH
from codeexec.limits import Exceeded, Limits

KERNEL_BYTES_PER_FILE = 1024


class Usage:
    def __init__(self, pid: int, limits: Limits) -> None:
        self.limits = limits
        self.folder: int | None = None  # a descriptor, which keeps the program's files after its end
        self._bubblewrap = psutil.Process(pid)
        self._scaffolding = 0

    def begin(self) -> None:
        """Call once the sandbox is built and before the program starts, while each process has one child."""
        chain = self._bubblewrap.children(recursive=True)
        self._scaffolding = len(chain) - 1
        with suppress(IndexError, OSError):
            self.folder = os.open(f"/proc/{chain[-1].pid}/root{SCRATCH}", os.O_RDONLY | os.O_DIRECTORY)

    def close(self) -> None:
        if self.folder is not None:
            os.close(self.folder)

    def exceeded(self) -> Exceeded | None:
        memory = threads = 0
        for process in self._bubblewrap.children(recursive=True):
            with suppress(psutil.Error):
                memory += _resident(process)
                threads += process.num_threads()
        if self.folder is not None:
            # Empty files take none of the disk limit, but each takes kernel memory.
            scratch = os.fstatvfs(self.folder)
            memory += (scratch.f_files - scratch.f_ffree) * KERNEL_BYTES_PER_FILE
        if self.limits.stop_when_full and threads - self._scaffolding >= self.limits.processes:
            return "processes"
        if memory > self.limits.memory:
            return "memory"
        return "disk" if self.disk_is_full() else None

    def disk_is_full(self) -> bool:
        return self.limits.stop_when_full and self.folder is not None and not os.fstatvfs(self.folder).f_bavail


def _resident(process: psutil.Process) -> int:
    """A process whose first thread has ended reports nothing, while its other threads carry on."""
    if resident := process.memory_info().rss:
        return resident
    return max((psutil.Process(thread.id).memory_info().rss for thread in process.threads()), default=0)
