"""Faults in a running site, as a room's page meets them. test_outages.py has those that need Chromium."""

import asyncio
import signal
from contextlib import ExitStack, asynccontextmanager

import pytest
from django.conf import settings
from redis import Redis

from bench.mock_model import MockModel, Reply
from bench.rooms import faults
from bench.rooms.stage import staged
from opencompletion.launch import launched
from opencompletion.tests.stack import link_to

VOLCANOES = settings.BASE_DIR / "rooms/tests/volcanoes.yaml"
NO_FAULT = {"lost": 0, "duplicated": 0, "stuck": 0}
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(site_model, site_database):
    with launched(site_model.env | site_database | {"MODEL_TIMEOUT": "3"}) as site:
        site.join_path = link_to(site, VOLCANOES).removeprefix(site.url)
        yield site


async def until(happened, seconds=40):
    async with asyncio.timeout(seconds):
        while not happened():
            await asyncio.sleep(0.02)


@asynccontextmanager
async def learner(site):
    """At the end, every answer must have been marked once."""
    await asyncio.to_thread(site.wait_until_healthy)
    lesson = faults.Lesson(site, patience=60)
    page = await lesson.join(site.join_path)
    await until(lambda: page.socket)
    yield lesson, page
    for _, key in lesson.sent:
        await lesson.outcome(page, key)
    assert await lesson.tally() == NO_FAULT, site.output()[-3000:]


def text_of(page):
    return "".join(message["html"] for message in page.transcript.shown.values())


@pytest.mark.parametrize("how", ["flushed", "restarted"])
def test_a_turn_outlives_a_wiped_redis_and_events_flow_again(site, site_model, monkeypatch, how):
    monkeypatch.setattr("bench.rooms.faults_page.TICK_SECONDS", 600)  # Only the server can tell this page anything.
    url = site.manage("shell", "-v0", "-c", "from django.conf import settings; print(settings.REDIS_URL)").strip()

    async def play():
        async with learner(site) as (lesson, page):
            with site_model.holding("classify"):
                key = await lesson.answer(page)
                await until(lambda: any(key in call.prompt for call in site_model.calls()))
                if how == "flushed":
                    Redis.from_url(url).flushall()
                else:
                    faults.processes(site, "redis")[0].kill()
            assert await lesson.outcome(page, key)
            assert "Which gas" in text_of(page)
            await lesson.answer(page)

    asyncio.run(play())
    site.wait_until_healthy()


@pytest.mark.parametrize(
    ("purpose", "reply"),
    [
        ("classify", Reply("correct", delay=60)),
        ("classify", Reply(raw=b"<html>Sign in to the guest network</html>")),
        ("classify", Reply(raw=b'{"choices": [null]}')),
        ("feedback", Reply("HALF a thought", delay=60)),
        ("feedback", Reply("HALF a thought", token_delay=60)),
        ("feedback", Reply("HALF a thought", finish_reason=None)),
        ("feedback", Reply(raw=b"\xff\x00HALF")),
    ],
    ids=["hangs", "not-json", "wrong-json", "feedback-hangs", "stalls", "cut", "bytes"],
)
def test_a_turn_outlives_a_model_that_misbehaves(site, site_model, purpose, reply):
    async def play():
        async with learner(site) as (lesson, page):
            before = len(site_model.calls(purpose))
            site_model.script(reply, purpose=purpose)
            assert await lesson.outcome(page, await lesson.answer(page))
            assert len(site_model.calls(purpose)) > before + 1
            assert "Good thinking" in text_of(page) and "HALF" not in text_of(page)

    asyncio.run(play())


def test_a_model_that_names_no_bucket_costs_no_attempt(site, site_model, monkeypatch):
    monkeypatch.setattr(site_model, "respond", lambda call: "Purple monkey dishwasher")

    async def play():
        lesson = faults.Lesson(site, patience=60)
        page = await lesson.join(site.join_path)
        before = page.run
        assert await lesson.outcome(page, key := await lesson.answer(page))
        assert page.statuses[key] == "failed" and page.run == before
        assert "you an attempt" in text_of(page) and "Try again" in text_of(page)
        monkeypatch.undo()
        assert await lesson.outcome(page, await lesson.answer(page))
        assert "Which gas" in text_of(page)
        await page.close()

    asyncio.run(play())


@pytest.mark.parametrize("purpose", ["classify", "feedback"])
def test_a_worker_told_to_stop_in_mid_turn_leaves_it_to_the_next(site, site_model, purpose):
    async def play():
        async with learner(site) as (lesson, page):
            with site_model.holding(purpose):
                key = await lesson.answer(page)
                await until(lambda: any(key in call.prompt for call in site_model.calls(purpose)))
                for worker in faults.processes(site, "worker"):
                    worker.terminate()
                    await asyncio.to_thread(worker.wait, 30)
            assert await lesson.outcome(page, key)
            assert "Good thinking" in text_of(page)

    asyncio.run(play())


def test_an_open_page_finishes_its_turn_when_the_site_is_stopped_and_started(tmp_path):
    async def play(model, sites):
        env = model.env | {"OPENCOMPLETION_DATA_DIR": str(tmp_path)}
        site = sites.enter_context(launched(env))
        site.join_path = link_to(site, VOLCANOES).removeprefix(site.url)
        async with learner(site) as (lesson, page):
            with model.holding("classify"):
                await lesson.answer(page)
                await until(model.calls)
                site.process.send_signal(signal.SIGTERM)
                assert await asyncio.to_thread(site.process.wait, 30) == 0
            assert "Traceback" not in site.output()
            lesson.site = sites.enter_context(launched(env))
            # The new site has another port.
            page.address, page.site_url = page.address.replace(site.url, lesson.site.url), lesson.site.url

    with MockModel() as model, ExitStack() as sites:
        asyncio.run(play(model, sites))


def test_the_benchmark_at_a_small_size(monkeypatch):
    monkeypatch.setattr(faults, "KILLS_EACH", 1)

    async def measure(stage):
        return await anext(faults.faults(stage, answers=40))

    with staged(VOLCANOES, "faulty", size=4) as stage:
        figures = asyncio.run(measure(stage))
    assert figures.items() >= (NO_FAULT | {"answers": 40, "kills": 3}).items()


def test_a_page_that_hangs_is_counted_as_stuck(site, site_model):
    async def play():
        lesson = faults.Lesson(site, patience=0.5)
        await lesson.play(await lesson.join(site.join_path), iter(range(5)))
        return await lesson.tally()

    with site_model.holding():
        assert asyncio.run(play()) == NO_FAULT | {"stuck": 1}
