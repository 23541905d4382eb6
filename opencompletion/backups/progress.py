"""Says on standard error how far a long job has come."""

import time

from opencompletion.backups import notice

SECONDS_BETWEEN_LINES = 3


class Progress:
    def __init__(self, doing: str, total: int) -> None:
        self.doing, self.total, self.done = doing, total, 0
        self.shown = time.monotonic()
        if total:
            notice(f"{doing}: {total:,}…")

    def advance(self, count: int = 1) -> None:
        self.done += count
        if time.monotonic() - self.shown > SECONDS_BETWEEN_LINES:
            self.shown = time.monotonic()
            notice(f"{self.doing}: {self.done:,} of {self.total:,}")
