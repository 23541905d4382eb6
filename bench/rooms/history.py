"""Opening a long room in a real browser."""

import os
import shutil
import time
from collections.abc import AsyncIterator

from bench.rooms.figures import ROUNDS, Round
from bench.rooms.learner import BenchFailed
from bench.rooms.stage import Stage

MESSAGES = 5_000


async def history(stage: Stage) -> AsyncIterator[Round]:
    """From asking for the page, with an empty cache, until its newest message is shown."""
    from playwright.async_api import Error, async_playwright  # Only a development install has it.

    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        raise BenchFailed("Chromium was not found. Install it, or set CHROMIUM to its path.")
    async with stage.learners(1) as (learner,), async_playwright() as playwright:
        newest = stage.backstage("fill_room", MESSAGES)
        browser = await playwright.chromium.launch(executable_path=chromium)
        for _ in range(ROUNDS):
            page = await browser.new_page()
            for name, value in learner.cookies.items():
                await page.context.add_cookies([{"name": name, "value": value, "url": stage.site.url}])
            start = time.perf_counter()
            await page.goto(learner.room, wait_until="commit")
            try:
                await page.wait_for_function("seq => document.querySelector(`[data-seq='${seq}']`)", arg=newest)
            except Error:
                raise BenchFailed(f"The newest message was not shown. Errors: {await page.page_errors()}") from None
            yield {"open_s": time.perf_counter() - start}
            await page.close()
        await browser.close()
