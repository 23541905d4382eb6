"""What a scenario runs against: a new site with one activity, and the mock model in another process."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from bench.rooms.learner import PATIENCE_SECONDS, BenchFailed, Learner, Unsuitable
from bench.rooms.postgres import scratch_database
from opencompletion.launch import Site, launched, python_env

SLUG = "benchmark"
BUILT_IN = "built-in"  # In place of a speed of the mock.
BUILT_IN_PATIENCE_SECONDS = 1800


@dataclass
class Stage:
    site: Site
    join_path: str
    activity: Path
    size: int  # How many learners, in a scenario that can have any number.
    patience: float

    @asynccontextmanager
    async def learners(self, count: int) -> AsyncIterator[list[Learner]]:
        """Learners who have each joined a room and seen its first question."""
        joined: list[Learner] = []
        try:
            for number in range(1, count + 1):
                learner = Learner(f"Learner {number}", self.patience)
                await learner.join(self.site.url, self.join_path)
                joined.append(learner)
            yield joined
        finally:
            await asyncio.gather(*(learner.socket.close() for learner in joined))

    def backstage(self, function: str, *args: int | str) -> Any:
        code = f"import json, bench.rooms.backstage as it; print(json.dumps(it.{function}(*{args})))"
        return json.loads(self.site.manage("shell", "--verbosity", 0, "--command", code))

    def cpu_seconds(self) -> float:
        """Used so far by all of the server's processes, those that have ended included."""
        total = 0.0
        for process in self._processes():
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
        return total

    def memory_mb(self) -> float:
        """The proportional set size of all the server's processes, which counts a page that they share once."""
        total = 0
        for process in self._processes():
            with suppress(psutil.NoSuchProcess):
                # Only Linux has it. The resident size errs on the high side.
                total += process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss
        return total / 1e6

    def _processes(self) -> list[psutil.Process]:
        server = psutil.Process(self.site.process.pid)
        return [server, *server.children(recursive=True)]


@contextmanager
def staged(activity: Path, speed: str, together: bool = False, size: int = 0, database: str = "") -> Iterator[Stage]:
    with ExitStack() as stack:
        if speed == BUILT_IN:
            env, patience = {"BUILTIN_MODEL": os.environ.get("BUILTIN_MODEL", "")}, BUILT_IN_PATIENCE_SECONDS
        else:
            env = {"MODEL_ENDPOINT_1": stack.enter_context(_mock_model(speed)), "no_proxy": "127.0.0.1"}
            patience = PATIENCE_SECONDS
        if database:
            env["DATABASE_URL"] = stack.enter_context(scratch_database(database))
        site = stack.enter_context(launched(env))
        site.manage("import_activity", activity.resolve(), "--slug", SLUG)
        link = site.manage("assign_activity", SLUG, *(["--together"] if together else [])).strip()
        try:
            yield Stage(site, link, activity, size, patience)
        except Unsuitable as error:
            raise BenchFailed(f"{activity.name} does not suit this scenario. {error}") from None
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
