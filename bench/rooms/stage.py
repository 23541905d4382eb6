"""What a scenario runs against: a new site with one activity, and the mock model in another process."""

import asyncio
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.rooms.learner import BenchFailed, Learner
from opencompletion.launch import Site, launched, python_env

SLUG = "benchmark"


@dataclass
class Stage:
    site: Site
    join_path: str

    @asynccontextmanager
    async def learners(self, count: int) -> AsyncIterator[list[Learner]]:
        """Learners who have each joined a room and seen its first question."""
        joined: list[Learner] = []
        try:
            for number in range(1, count + 1):
                learner = Learner(f"Learner {number}")
                await learner.join(self.site.url, self.join_path)
                joined.append(learner)
            yield joined
        finally:
            await asyncio.gather(*(learner.socket.close() for learner in joined))

    def cpu_seconds(self) -> float:
        """Used so far by all of the server's processes, those that have ended included."""
        server, total = psutil.Process(self.site.process.pid), 0.0
        for process in (server, *server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
        return total


@contextmanager
def staged(activity: Path, speed: str) -> Iterator[Stage]:
    with _mock_model(speed) as url, launched({"MODEL_ENDPOINT_1": url, "no_proxy": "127.0.0.1"}) as site:
        site.manage("import_activity", activity.resolve(), "--slug", SLUG)
        try:
            yield Stage(site, site.manage("assign_activity", SLUG).strip())
        except BenchFailed as error:
            raise BenchFailed(f"{error}\nThe server's last words:\n{site.output()[-3000:]}") from None


@contextmanager
def _mock_model(speed: str) -> Iterator[str]:
    command = [sys.executable, "-m", "bench.mock_model", "--speed", speed]
    with subprocess.Popen(command, env=os.environ | python_env(), stdout=subprocess.PIPE, text=True) as process:
        try:
            if not (url := process.stdout and process.stdout.readline().strip()):
                raise BenchFailed("The mock model did not start.")
            yield url
        finally:
            process.terminate()
