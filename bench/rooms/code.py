"""Running a one-line Python program in a real browser."""

import statistics
from collections.abc import AsyncIterator

from bench.rooms.chromium import chromium, page_of
from bench.rooms.figures import ROUNDS, Round
from bench.rooms.learner import BenchFailed
from bench.rooms.stage import Stage

RUNS_A_ROUND = 5  # All the rounds together stay within a person's quota for a minute.
CLICK_AND_WAIT = """button => new Promise((done, fail) => {
  const ended = () => [...document.querySelectorAll(".code-run:has(.badge)")];
  const before = ended().length, start = performance.now();
  const watcher = new MutationObserver(() => {
    if (ended().length === before) return;
    watcher.disconnect();
    if (ended().at(-1).querySelector(".stdout")?.textContent.trim() !== "42") fail(ended().at(-1).innerText);
    requestAnimationFrame(() => done(performance.now() - start));
  });
  watcher.observe(document.body, { childList: true, subtree: true });
  setTimeout(() => fail("Nothing came back."), 30000);
  button.click();
})"""


async def code(stage: Stage) -> AsyncIterator[Round]:
    """From pressing Run until the frame that shows the output."""
    from playwright.async_api import Error  # Only a development install has it.

    async with stage.learners(1) as (learner,), chromium() as browser:
        page = await page_of(browser, learner)
        try:
            await page.goto(learner.room)
            await page.get_by_role("button", name="Chat instead").click()
            await page.get_by_label("Chat message").fill("```python\nprint(6 * 7)\n```")
            await page.keyboard.press("Enter")
            button = page.locator(".message.chat .code-start")
            for _ in range(ROUNDS):
                waits = [await button.evaluate(CLICK_AND_WAIT) for _ in range(RUNS_A_ROUND)]
                yield {"output_ms": statistics.median(waits)}
        except Error as error:
            raise BenchFailed(f"The program's output was not shown. {error.message}") from None
