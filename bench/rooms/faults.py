"""A class plays on while the site's processes are killed, and the model fails one call in ten."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress

import psutil

from bench.rooms.faults_count import Seen, Stored, count
from bench.rooms.faults_page import Page
from bench.rooms.figures import Round
from bench.rooms.learner import BenchFailed
from bench.rooms.stage import Stage
from opencompletion.launch import Site

ANSWERS = 1000
KILLS_EACH = 3
# A word in the command line of each of `serve`'s children.
PARTS = {"worker": {"work"}, "web": {"web", "daphne"}, "redis": {"redis-server", "opencompletion.standin_redis"}}
RELOAD_SECONDS = 1


def processes(site: Site, part: str) -> list[psutil.Process]:
    found = []
    for child in psutil.Process(site.process.pid).children():
        with suppress(psutil.NoSuchProcess):
            if PARTS[part] & {word.rpartition("/")[2] for word in " ".join(child.cmdline()).split()}:
                found.append(child)
    return found


def read_database(site: Site) -> Stored:
    code = "import json, bench.rooms.faults_count as it; print(json.dumps(it.stored()))"
    return json.loads(site.manage("shell", "--verbosity", 0, "--command", code))


class Lesson:
    def __init__(self, site: Site, patience: float) -> None:
        self.site, self.patience = site, patience
        self.pages: list[Page] = []
        self.sent: list[tuple[Page, str]] = []
        self.given_up: set[str] = set()
        self.shut_out = 0  # learners who could not start again
        self.longest_wait = 0.0
        self.kills = 0

    async def join(self, path: str) -> Page:
        self.pages.append(page := Page(self.site.url))
        if not await page.submit(self.site.url + path, name=f"Learner {len(self.pages)}"):
            raise BenchFailed("A learner could not join.")
        return page

    async def play(self, page: Page, turns: Iterator[int]) -> None:
        """Take turns from the class's supply, and leave if the page hangs."""
        for _ in turns:
            if page.run["ended"] and not await self._start_again(page):
                self.shut_out += 1
                return
            if not await self.outcome(page, await self.answer(page)):
                return

    async def answer(self, page: Page) -> str:
        key = await page.answer("I think that it follows from what we were told, as I noted in")
        self.sent.append((page, key))
        return key

    async def outcome(self, page: Page, key: str) -> bool:
        """Wait until the page shows that the turn is over. False if it never does."""
        began = time.monotonic()
        try:
            async with asyncio.timeout(self.patience):
                while page.is_waiting or page.statuses.get(key, "waiting") == "waiting":
                    page.changed.clear()
                    await page.changed.wait()
        except TimeoutError:
            self.given_up.add(key)
        self.longest_wait = max(self.longest_wait, time.monotonic() - began)
        return key not in self.given_up

    async def _start_again(self, page: Page) -> bool:
        """A person who gets the browser's error page presses Reload."""
        deadline = time.monotonic() + self.patience
        while not await page.submit(page.address + "again/"):
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(RELOAD_SECONDS)
        return True

    async def kill_in_turn(self, answers: int) -> None:
        """The kills are spread over the answers, so that a slow machine gets as many as a quick one."""
        parts = [*PARTS] * KILLS_EACH
        for number, part in enumerate(parts, 1):
            while len(self.sent) < answers * number / (len(parts) + 2):
                await asyncio.sleep(0.02)
            await asyncio.sleep(random.uniform(0, 0.2))
            while not (victims := processes(self.site, part)):  # It may still be down from last time.
                await asyncio.sleep(0.1)
            for victim in victims:
                victim.kill()
            self.kills += 1

    async def tally(self) -> dict[str, int]:
        await asyncio.gather(*(page.close() for page in self.pages))
        seen = [
            Seen(key, page.statuses.get(key, ""), len(page.places[key]), key in self.given_up)
            for page, key in self.sent
        ]
        # A page can learn its mark before it hears of the feedback, which is not stuck until it too has had its time.
        deadline = time.monotonic() + self.patience
        while (held := await asyncio.to_thread(read_database, self.site))["unwritten"] and time.monotonic() < deadline:
            await asyncio.sleep(1)
        counts = count(seen, held)
        return counts | {"stuck": counts["stuck"] + self.shut_out}


async def faults(stage: Stage, answers: int = ANSWERS) -> AsyncIterator[Round]:
    """The figures are totals, since a median would hide a fault."""
    lesson = Lesson(stage.site, stage.patience)
    pages = [await lesson.join(stage.join_path) for _ in range(stage.size)]
    turns = iter(range(answers))
    killing = asyncio.create_task(lesson.kill_in_turn(answers))
    await asyncio.gather(*(lesson.play(page, turns) for page in pages))
    killing.cancel()
    counts = await lesson.tally()
    if lesson.kills < len(PARTS) * KILLS_EACH and not any(counts.values()):
        raise BenchFailed(f"The answers ran out after only {lesson.kills} kills.")
    yield {**counts, "answers": len(lesson.sent), "kills": lesson.kills, "longest_wait_s": lesson.longest_wait}
