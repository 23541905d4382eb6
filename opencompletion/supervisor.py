"""Keeps the site's processes running, and lets none of them outlive its parent."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

STEADY_SECONDS = 10  # A process that lasted this long is restarted at once.
LONGEST_PAUSE = 30
STOP_SECONDS = 3


@dataclass
class Child:
    name: str
    command: list[str]
    process: subprocess.Popen[bytes]
    started: float
    pause: float = 0
    restart_at: float | None = None


class Supervisor:
    def __init__(self, env: dict[str, str]) -> None:
        self.env = env
        self.children: list[Child] = []
        # The children share this shell's process group, where Ctrl-C does not reach them. However we end, even by
        # SIGKILL, its input closes and it kills the group.
        self.guard = subprocess.Popen(["/bin/sh", "-c", "read _; kill -KILL 0"], stdin=subprocess.PIPE, process_group=0)

    def start(self, name: str, command: list[str]) -> Child:
        child = Child(name, command, self._spawn(command), time.monotonic())
        self.children.append(child)
        return child

    def revive(self) -> None:
        """Restart what has died, with longer and longer pauses for a process that keeps dying."""
        now = time.monotonic()
        for child in self.children:
            if child.process.poll() is None:
                continue
            if child.restart_at is None:
                if now - child.started > STEADY_SECONDS:
                    child.pause = 0
                child.restart_at = now + child.pause
                when = f" in {child.pause:g} s" if child.pause else ""
                _say(f"{child.name} stopped (status {child.process.returncode}); restarting{when}.")
                child.pause = min(child.pause * 2 or 0.5, LONGEST_PAUSE)
            if now >= child.restart_at:
                child.started, child.restart_at = now, None
                try:
                    child.process = self._spawn(child.command)
                except OSError as error:  # Short of memory, perhaps, which may also be why it died.
                    _say(f"{child.name} could not be started: {error.strerror}.")

    def stop(self) -> None:
        """Stop the children, last first, so that none loses something it depends on."""
        for child in self.children[::-1]:
            self.dismiss(child)
        self.guard.communicate()

    def dismiss(self, child: Child) -> None:
        child.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(STOP_SECONDS)
        child.process.kill()
        child.process.wait()
        self.children.remove(child)

    def _spawn(self, command: list[str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL, process_group=self.guard.pid)


def _say(text: str) -> None:
    with suppress(OSError):  # The log may be on a full disk.
        print(text, file=sys.stderr)
