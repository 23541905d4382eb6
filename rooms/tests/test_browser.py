import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bench.mock_model import Reply, default_reply
from opencompletion.tests.stack import answer, join, link_to
from rooms.tests.conftest import VOLCANOES


@pytest.mark.main_job
def test_from_upload_to_the_report(site, site_model, admin_page, new_page):
    teacher = admin_page
    teacher.get_by_role("link", name="Add an activity").click()
    teacher.get_by_label("Upload files").set_input_files(VOLCANOES)
    teacher.get_by_role("button", name="Publish").click()
    teacher.get_by_role("button", name="Together in one room").click()
    link = teacher.get_by_label("Link for students").input_value()
    one = join(new_page, link, "First student")
    two = join(new_page, link, "Second student", viewport={"width": 360, "height": 640})
    expect(one.get_by_label("Your answer")).to_be_focused()
    expect(one.locator("math")).to_be_visible()
    expect(one.locator("pre .hl-nb")).to_have_text("print")

    answer(two, "<b>lava</b> #incorrect")
    expect(one.locator(".answer .said").first).to_have_text("<b>lava</b> #incorrect")
    expect(one.get_by_text("2 attempts left")).to_be_visible()

    site_model.script(Reply(["Quite ", "right, ", "it is ", "**magma**."], token_delay=0.5), purpose="feedback")
    with site_model.holding("classify"):
        answer(one, "magma")
        expect(one.get_by_text("Saved. Reading it")).to_be_visible()
        one.reload()
        expect(one.get_by_text("Saved. Reading it")).to_be_visible()
    expect(one.locator(".streaming")).to_contain_text("Quite")
    one.reload()
    for page in (one, two):
        expect(page.locator(".feedback strong")).to_have_text("magma")
        expect(page.locator("#messages .answer")).to_have_count(2)

    two.get_by_role("button", name="Steam").dblclick()
    for page in (one, two):
        expect(page.get_by_role("heading", name="Activity complete")).to_be_visible()
        expect(page.locator(".assessment .prose")).to_have_count(1)
        expect(page.locator("#messages .answer")).to_have_count(3)
    live = two.locator("#messages").inner_html()
    two.reload()
    expect(two.locator("#messages")).to_have_js_property("innerHTML", live)  # The list of languages comes later.
    assert two.evaluate("document.documentElement.scrollWidth") <= 360

    teacher.get_by_role("main").get_by_role("link", name="Report").click()
    with teacher.expect_download() as download:
        teacher.get_by_role("link", name="CSV").click()
    rows = list(csv.DictReader(io.StringIO(Path(download.value.path()).read_text("utf-8-sig"))))
    columns = ["Learner", "Activity", "Status", "Questions answered", "Attempts", "Score (%)"]
    assert [[row[column] for column in columns] for row in rows] == [
        ["First student", "Volcanoes", "completed", "1", "1", "50.0"],
        ["Second student", "Volcanoes", "completed", "2", "2", "50.0"],
    ]


def test_an_answer_sent_with_no_connection_survives_a_refresh_and_arrives_once(site, new_page):
    page = join(new_page, link_to(site, VOLCANOES), "Offline")
    connected = []
    page.route_web_socket("**/ws/**", lambda socket: connected and socket.connect_to_server())
    page.reload()
    answer(page, "magma")
    page.get_by_label("Your answer").fill("half a thought")
    expect(page.get_by_text("Sending")).to_be_visible()
    connected.append(True)
    page.reload()
    expect(page.get_by_role("button", name="Steam")).to_be_visible()
    expect(page.locator(".answer:visible")).to_have_count(1)
    expect(page.get_by_label("Your answer")).to_have_value("half a thought")


def test_a_student_is_told_when_the_model_is_down_and_the_answer_waits(site, site_model, new_page):
    page = join(new_page, link_to(site, VOLCANOES), "Patient")
    site_model.respond = lambda call: Reply("down", status=503)
    try:
        answer(page, "magma")
        expect(page.locator(".answer.waiting .outcome")).to_contain_text("model")
    finally:
        site_model.respond = default_reply
    expect(page.get_by_role("button", name="Steam")).to_be_visible()
