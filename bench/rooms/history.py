"""Opening a long room in a real browser."""

import time
from collections.abc import AsyncIterator

from bench.rooms.chromium import chromium, page_of
from bench.rooms.figures import ROUNDS, Round
from bench.rooms.learner import BenchFailed
from bench.rooms.stage import Stage

MESSAGES = 5_000


async def history(stage: Stage) -> AsyncIterator[Round]:
    """From asking for the page, with an empty cache, until its newest message is shown."""
    from playwright.async_api import Error  # Only a development install has it.

    async with stage.learners(1) as (learner,), chromium() as browser:
        newest = stage.backstage("fill_room", MESSAGES)
        for _ in range(ROUNDS):
            page = await page_of(browser, learner)
            start = time.perf_counter()
            await page.goto(learner.room, wait_until="commit")
            try:
                await page.wait_for_function("seq => document.querySelector(`[data-seq='${seq}']`)", arg=newest)
            except Error:
                raise BenchFailed(f"The newest message was not shown. Errors: {await page.page_errors()}") from None
            yield {"open_s": time.perf_counter() - start}
            await page.close()
