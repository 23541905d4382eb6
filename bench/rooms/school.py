"""A school at work: classes answering at their own pace, and teachers watching."""

import asyncio
import math
import resource
import threading
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from random import Random
from typing import Any

from bench.rooms.dashboard import SECONDS_BETWEEN, Dashboard
from bench.rooms.figures import Round, p95
from bench.rooms.learner import Learner
from bench.rooms.stage import SLUG, Stage

DASHBOARDS, LARGEST_CLASS = 20, 30
ROUNDS, SECONDS_A_ROUND = 3, 30
ARRIVING_AT_ONCE = 40


async def school(stage: Stage) -> AsyncIterator[Round]:
    """In each round everyone answers once, at a moment of their own. Memory is the most seen in the round."""
    count = stage.size
    classes = stage.backstage("fill_school", SLUG, count, max(DASHBOARDS, math.ceil(count / LARGEST_CLASS)))
    dashboards = [
        Dashboard(stage.site.url, each["dashboard"], each["cookies"], len(each["students"]))
        for each in classes[:DASHBOARDS]
    ]
    waits: list[list[float | None]] = [[] for _ in range(ROUNDS)]
    memory: list[list[float]] = [[] for _ in range(ROUNDS)]
    chance, closed = Random(1), threading.Event()

    async def play(learner: Learner, offset: float) -> None:
        for number in range(ROUNDS):
            await asyncio.sleep(start + offset + number * SECONDS_A_ROUND - time.monotonic())
            waits[number].append((await learner.answer()).next_question)
            await learner.get_ready()

    async def weigh() -> None:
        for second in range(0, ROUNDS * SECONDS_A_ROUND, 5):
            await asyncio.sleep(start + second + 5 - time.monotonic())
            memory[second // SECONDS_A_ROUND].append(await asyncio.to_thread(stage.memory_mb))

    async with _seated(stage, [student for each in classes for student in each["students"]]) as learners:
        with ThreadPoolExecutor(DASHBOARDS) as threads:
            start, loop = time.monotonic(), asyncio.get_running_loop()
            playing = asyncio.gather(weigh(), *(play(each, chance.uniform(0, SECONDS_A_ROUND)) for each in learners))
            playing.add_done_callback(lambda _: closed.set())
            watching = [
                loop.run_in_executor(threads, dashboard.watch, chance.uniform(0, SECONDS_BETWEEN), closed)
                for dashboard in dashboards
            ]
            try:
                await asyncio.gather(playing, *watching)
            finally:
                closed.set()
                playing.cancel()
    for seconds, megabytes in zip(waits, memory, strict=True):
        yield {"next_question_p95_s": p95(seconds), "memory_mb": max(megabytes)}
    yield {"dashboard_p95_s": p95(wait for dashboard in dashboards for wait in dashboard.waits)}


@asynccontextmanager
async def _seated(stage: Stage, students: list[dict[str, Any]]) -> AsyncIterator[list[Learner]]:
    """Everyone connected, and past the welcome question."""
    # Only now, so that the server has to see to its own limit.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * len(students) + 256
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
    learners: list[Learner] = []
    door = asyncio.Semaphore(ARRIVING_AT_ONCE)

    async def arrive(student: dict[str, Any]) -> None:
        async with door:
            learner = Learner(student["name"], stage.patience)
            await learner.come_back(stage.site.url, student["room"], student["cookies"])
            learners.append(learner)
            await learner.get_ready()

    arrivals = [asyncio.create_task(arrive(student)) for student in students]
    try:
        await asyncio.gather(*arrivals)
        yield learners
    finally:
        for arrival in arrivals:
            arrival.cancel()
        await asyncio.gather(*(learner.socket.close() for learner in learners))
