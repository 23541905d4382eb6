import re

import pytest
from playwright.sync_api import expect

from activities.tests.test_editor_preview import LESSON


@pytest.fixture
def editor(site, admin_page, tmp_path):
    (path := tmp_path / "tides.yaml").write_text(LESSON)
    site.manage("import_activity", path, "--slug", "tides")
    admin_page.goto(f"{site.url}/admin/activity/tides/edit/")
    return admin_page


def test_playing_undoing_and_testing_a_step_found_in_the_picture(editor):
    panel = editor.locator("#try")
    panel.get_by_role("button", name="The Moon").click()
    expect(panel.get_by_text("How many a day?")).to_be_visible()
    expect(panel.locator("#try-metadata")).to_have_text("score1")
    panel.get_by_role("button", name="Undo answer").click()
    expect(panel.locator("#try-metadata")).to_be_empty()
    panel.get_by_label("Force a bucket").select_option("incorrect")
    panel.get_by_role("button", name="Send").click()
    expect(panel.get_by_text("Look up.")).to_be_visible()
    expect(panel.get_by_text("Attempts left: 2")).to_be_visible()

    panel.get_by_text("Test this step").click()
    editor.get_by_role("tab", name="Flow").click()
    editor.locator(".flow-node[data-key='s:hello']").focus()
    editor.keyboard.press("ArrowRight")
    expect(editor.locator(".flow-edge.lit")).to_have_count(2)
    editor.keyboard.press("-")
    expect(editor.locator("#flow output")).to_have_text(re.compile(r"^[78]\d%"))
    editor.keyboard.press("Enter")
    expect(editor.locator("#view-form")).to_be_visible()
    expect(panel.locator("#try-tested")).to_have_text("The cause")

    panel.get_by_label("Sample answers").fill("x\n" * 51)
    panel.get_by_role("button", name="Sort these answers").click()
    expect(panel.get_by_text("Up to 50 answers")).to_be_visible()
    panel.get_by_label("Sample answers").fill("gravity\n\nboats #incorrect")
    panel.get_by_role("button", name="Sort these answers").click()
    expect(panel.locator("#try-results .badge")).to_have_text(["correct", "incorrect"])

    panel.get_by_role("button", name="Play from the selected step").click()
    expect(panel.locator("#try-turns .message")).to_have_text(["What causes tides?"])
