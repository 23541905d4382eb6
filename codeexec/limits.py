"""What one sandboxed program may use."""

from dataclasses import dataclass
from typing import Literal

MB = 1024 * 1024

# The limits that stop a program from outside. Meeting any other is an error inside the program.
Exceeded = Literal["time", "memory", "output", "processes", "disk"]


@dataclass(frozen=True)
class Limits:
    seconds: float = 10
    memory: int = 512 * MB  # each process's address space, and the resident memory of them all
    processes: int = 16  # threads count too
    disk: int = 32 * MB
    output: int = 8 * MB  # standard output and standard error together
    open_files: int = 128
    spare_addresses: int = 0  # beyond `memory`, for runtimes that reserve far more than they use
    niceness: int = 0
    stop_when_full: bool = False  # at the limit of processes or disk, stop it rather than let it handle the error

    def describe(self, exceeded: Exceeded) -> str:
        return {
            "time": f"ran for more than {self.seconds:g} seconds",
            "memory": f"used more than {self.memory / MB:g} MB of memory",
            "output": f"produced more than {self.output / MB:g} MB of output",
            "processes": "started too many processes or threads",
            "disk": f"wrote more than {self.disk / MB:g} MB of files",
        }[exceeded]
