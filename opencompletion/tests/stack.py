"""Fixtures for tests of the whole stack: a scripted model, `serve` with real Redis and workers, and Chromium."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from bench.mock_model import MockModel
from opencompletion.launch import launched

PASSWORD = "a long enough passphrase"
CHROMIUM_ON_MACOS = "/Applications/Chromium.app/Contents/MacOS/Chromium"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def site_model():
    with MockModel() as model:
        yield model


@pytest.fixture(scope="module")
def site(site_model, site_database):
    with launched(site_model.env | site_database) as site:
        yield site
        assert "Traceback" not in site.output(), site.output()


@pytest.fixture(scope="module")
def browser():
    found = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", CHROMIUM_ON_MACOS])), None
    )
    if not found:
        pytest.skip("Chromium is not installed; `make test` says how to get it")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own. A script error or a breach of the content policy fails the test."""
    contexts, faults = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="module")
def administrator_cookies(site, browser):
    """Follows the link that the first run printed."""
    context = browser.new_context()
    page = context.new_page()
    page.goto(re.search(r"http\S+/setup/\S+", site.output())[0])
    page.get_by_label("Username").fill("head")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Create the administrator").click()
    page.wait_for_url("**/admin/")
    cookies = context.storage_state()
    context.close()
    return cookies


@pytest.fixture
def admin_page(site, new_page, administrator_cookies):
    return new_page(f"{site.url}/admin/", storage_state=administrator_cookies)


def link_to(site, path: Path, *flags):
    """Publish a file, and give a link for students."""
    site.manage("import_activity", path, "--slug", path.stem)
    return site.url + site.manage("assign_activity", path.stem, *flags).strip()


def join(new_page, link, name, **options):
    page = new_page(link, **options)
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_label("Your answer")).to_be_visible()
    return page


def answer(page, text):
    expect(page.get_by_role("button", name="Send")).to_be_enabled()
    page.get_by_label("Your answer").fill(text)
    page.keyboard.press("Enter")
