from pathlib import Path

import pytest
from playwright.sync_api import expect

from activities.tests.test_format_problems import CLEAN

# Two kinds of line end, to show that each is kept.
SOURCE = CLEAN.replace("\n", "\r\n", 8)


@pytest.fixture
def open_editor(site, new_page, administrator_cookies, tmp_path):
    slug = tmp_path.name.replace("_", "-")
    (file := tmp_path / "pond.yaml").write_bytes(SOURCE.encode())
    site.manage("import_activity", file, "--slug", slug)
    address = f"{site.url}/admin/activity/{slug}/edit/#view=yaml"
    return lambda: new_page(address, storage_state=administrator_cookies)


def add_to_title(page, step, text):
    page.get_by_role("navigation", name="Outline").get_by_role("button", name=step).click()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("End")
    page.keyboard.type(text)


def saved(page):
    expect(page.locator("#save-status")).to_have_text("Saved")
    return page.request.get(page.url.partition("#")[0] + "history/draft/download/").text()


def test_typing_is_checked_saved_after_an_outage_published_and_restored(open_editor):
    page = open_editor()
    add_to_title(page, "Frog", ": x")
    expect(page.locator("#yaml-problems")).to_contain_text("Error, line 6")
    expect(page.locator(".ace_gutter .ace_error").first).to_be_attached()
    page.get_by_role("button", name="Publish").click()
    expect(page.locator("#refusal")).to_contain_text("errors to fix")

    page.route("**/save/", lambda route: route.abort())
    page.get_by_role("button", name="1 error").click()
    expect(page.locator("#yaml-text textarea")).to_be_focused()
    page.keyboard.press("Delete")
    expect(page.locator("#save-status")).to_have_text("Not saved")
    page.once("dialog", lambda warning: warning.dismiss())
    with page.expect_event("dialog"):
        page.close(run_before_unload=True)
    page.unroute("**/save/")
    assert saved(page) == SOURCE.replace("title: Frog", "title: Frog x")
    expect(page.locator("#yaml-help")).to_contain_text("A label for lists")
    assert page.url.endswith("#view=yaml&step=pond:frog")

    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("region", name="Problems")).to_be_focused()

    page.get_by_role("button", name="Publish").click()
    expect(page.locator("#published")).to_contain_text("Version 2 is published")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".differences .added")).to_contain_text("Frog x")
    page.get_by_role("button", name="Restore version 1").click()
    assert saved(page) == SOURCE


def test_two_people_at_once_choose_what_to_keep(open_editor):
    one, two = open_editor(), open_editor()
    add_to_title(one, "Frog", "1")
    saved(one)
    add_to_title(two, "Bank", "2")
    expect(two.get_by_role("dialog")).to_contain_text("head changed this draft")
    two.get_by_role("button", name="Keep both").click()
    both = SOURCE.replace("Frog", "Frog1").replace("Bank", "Bank2")
    assert saved(two) == both

    add_to_title(one, "Bank", "3")
    expect(one.get_by_role("dialog")).to_contain_text("cannot be put together")
    with_three = both.replace("Bank2", "Bank3")
    one.get_by_role("button", name="Replace theirs with mine").click()
    assert saved(one) == with_three

    add_to_title(two, "Bank", "4")
    two.get_by_role("button", name="Take theirs").click()
    assert saved(two) == with_three
    expect(two.locator("#yaml-text")).to_contain_text("Bank3")
    with two.expect_download() as download:
        two.get_by_role("link", name="Download it").click()
    assert "Bank24" in Path(download.value.path()).read_text()


def test_a_form_edit_joins_theirs_or_gives_way_to_it(open_editor):
    one, two = open_editor(), open_editor()
    two.get_by_role("tab", name="YAML").press("ArrowLeft")
    question = two.locator("#view-form textarea[name=question]")
    expect(question).to_have_value("What does a tadpole become?")
    add_to_title(one, "Bank", "1")
    saved(one)
    question.fill("Why")
    two.get_by_role("button", name="Keep both").click()
    both = SOURCE.replace("Bank", "Bank1").replace("What does a tadpole become?", "Why")
    assert saved(two) == both

    one.reload()
    add_to_title(one, "Frog", "2")
    saved(one)
    question.fill("How")
    expect(two.get_by_role("dialog")).to_contain_text("How")
    expect(two.get_by_role("button", name="Keep both")).to_be_hidden()
    two.get_by_role("button", name="Take theirs").click()
    two.get_by_role("tab", name="YAML").click()
    expect(two.locator("#yaml-text")).to_contain_text("Frog2")
    assert saved(two) == both.replace("Frog", "Frog2")
