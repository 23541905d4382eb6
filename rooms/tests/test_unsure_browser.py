import asyncio
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from bench.rooms.learner import Learner
from opencompletion.tests.stack import answer, join, link_to
from rooms.tests.conftest import VOLCANOES
from rooms.tests.test_unsure import CROSSROADS


def test_a_benchmarks_learner_says_more(site):
    async def play():
        learner = Learner("Bench")
        await learner.join(site.url, link_to(site, VOLCANOES).removeprefix(site.url))
        await learner.answer("magma #unsure")
        await learner.socket.close()
        return learner.run["step"]

    # Playwright may already have an event loop on this thread.
    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, play()).result() == "inside:gas"


def test_saying_more_appealing_and_picking_from_a_menu(site, new_page, tmp_path):
    link = link_to(site, VOLCANOES, "--together")
    one = join(new_page, link, "First student", viewport={"width": 360, "height": 740})
    two = join(new_page, link, "Second student")
    answer(one, "hot stuff #incorrect #unsure")
    expect(one.locator("#messages").get_by_text("Can you say a little more?")).to_be_visible()
    one.reload()
    expect(one.locator(".doubt")).to_be_in_viewport(ratio=0.95)
    expect(one.get_by_placeholder("Say a little more")).to_be_visible()
    expect(one.get_by_text("3 attempts left")).to_be_visible()
    expect(two.locator("#messages").get_by_text("Not marked: the model was not sure")).to_be_visible()
    expect(two.locator("#messages").get_by_text("Can you say a little more?")).to_be_hidden()

    answer(one, "very hot")
    expect(one.locator("#messages").get_by_text("your teacher may change this mark")).to_be_visible()
    expect(one.locator("#messages").get_by_text("Can you say a little more?")).to_have_count(0)
    expect(two.locator("#messages").get_by_text("For now")).to_be_visible()
    expect(two.get_by_role("button", name="I think I was right")).to_have_count(0)
    one.get_by_role("button", name="I think I was right").click()
    expect(one.locator("#messages").get_by_text("Sent to your teacher")).to_be_visible()
    expect(two.locator("#messages").get_by_text("Sent to your teacher")).to_be_hidden()

    (menu := tmp_path / "crossroads.yaml").write_text(CROSSROADS)
    walker = join(new_page, link_to(site, menu), "Walker", color_scheme="dark")
    answer(walker, "that way #woods #unsure")
    expect(walker.get_by_role("button", name="Woods")).to_be_visible()
    walker.reload()
    walker.get_by_role("button", name="Cave").click()
    expect(walker.locator(".question").last).to_have_text("Light?")
    expect(walker.get_by_role("button", name="Cave")).to_have_count(0)
