from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from codeexec import running
from opencompletion.tests.stack import join, link_to


def test_a_plot_a_loop_and_a_mistake(site, site_model, new_page):
    if problem := running.problem():
        pytest.skip(problem)
    link = link_to(site, Path(__file__).with_name("loops.yaml"), "--together")
    site.manage("shell", "-c", "from rooms.models import Assignment; Assignment.objects.update(model_chat=True)")
    one, two = (join(new_page, link, name) for name in ("First student", "Second student"))
    plot, loop = one.locator(".code-block").first, one.locator(".code-block").nth(1)
    expect(loop.locator("option:checked")).to_have_text("python (a guess)")
    with one.expect_download() as saved:
        loop.get_by_role("button", name="Download").click()
    assert (saved.value.suggested_filename, saved.value.path().read_text()) == ("code.py", "while True:\n    pass\n")

    plot.get_by_role("button", name="Run").click()
    expect(two.locator(".code-run .stdout")).to_have_text("drawn", timeout=60_000)
    one.reload()
    expect(one.locator(".code-run img")).to_have_js_property("complete", True)
    assert one.locator(".code-run img").evaluate("picture => picture.naturalWidth") > 100

    loop.get_by_role("button", name="Run").press("Enter")
    expect(one.get_by_role("button", name="Cancel")).to_be_focused()
    expect(two.locator(".code-run .working")).to_be_visible()
    expect(two.get_by_role("button", name="Cancel")).to_be_hidden()
    one.keyboard.press("Enter")
    expect(two.locator(".code-run .badge").last).to_have_text("Cancelled")

    loop.get_by_role("button", name="Edit").press("Enter")
    loop.get_by_label("Code to run").fill("\n" * 22 + "print(input())\nprint(1 / 0)")
    loop.get_by_label("Input, if").fill("<b>typed</b>")
    one.keyboard.press("Control+Enter")
    failed = one.locator(".code-run").nth(2)
    expect(failed.locator(".stdout")).to_have_text("<b>typed</b>")
    expect(failed.locator(".stderr")).to_contain_text("line 24")
    expect(failed).to_contain_text("Exit code 1")
    expect(failed.get_by_role("button", name="Show all 24 lines")).to_be_visible()

    site_model.script("Nothing can be divided by zero.", purpose="chat")
    failed.get_by_role("button", name="Explain").click()
    expect(one.locator(".from-model .prose")).to_have_text("Nothing can be divided by zero.")
    expect(two.locator(".from-model")).to_have_count(0)
    assert not Axe().run(one).response["violations"]
