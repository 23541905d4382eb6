"""A real browser, for the scenarios that time a page."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urljoin

from bench.rooms.learner import BenchFailed, Learner


@asynccontextmanager
async def chromium() -> AsyncIterator[Any]:
    from playwright.async_api import async_playwright  # Only a development install has it.

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        raise BenchFailed("Chromium was not found. Install it, or set CHROMIUM to its path.")
    async with async_playwright() as playwright, await playwright.chromium.launch(executable_path=path) as browser:
        yield browser


async def page_of(browser: Any, learner: Learner) -> Any:
    """A blank page, with an empty cache and the learner's cookies."""
    page, site = await browser.new_page(), urljoin(learner.room, "/")
    await page.context.add_cookies(
        [{"name": name, "value": value, "url": site} for name, value in learner.cookies.items()]
    )
    return page
