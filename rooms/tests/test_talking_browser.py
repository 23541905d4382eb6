import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bench.mock_model import Reply
from opencompletion.tests.stack import join, link_to
from rooms.tests.conftest import VOLCANOES

SCHOOL = """
import json
from django.test import Client
from people.models import *
from rooms import posting
from rooms.models import Message
from rooms.talking import making, members
teacher = User.objects.get(username="head")
year = SchoolClass.objects.create(name="Year 8")
year.teachers.add(teacher)
student = User.objects.create(username="student", name="First student")
Enrolment.objects.create(school_class=year, student=student)
room = making.make(teacher, "Rocks", school_class=year)
members.join(student, room, by_link=True)
then = "2020-01-01T00:00Z"  # Recent ones would count towards the limit on rate.
said = [Message(kind="chat", author=teacher, text=f"Fact {n}.", html=f"Fact {n}.", created=then) for n in range(250)]
posting.say(room.pk, *said)
client = Client()
client.force_login(student)
print(json.dumps([room.get_absolute_url(), client.session.session_key]))
"""


@pytest.fixture(scope="module")
def school(site, administrator_cookies):
    return json.loads(site.manage("shell", "-v", "0", "-c", SCHOOL))


def check_with_axe(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def tab_to(page, target):
    expect(target).to_be_visible()
    for _press in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reached {target}")


def test_an_activity_plays_by_keyboard_and_each_finished_message_is_heard_once(site, site_model, new_page):
    page = join(new_page, link_to(site, VOLCANOES), "Listener")
    heard = page.locator("#spoken p")
    expect(page.get_by_label("Your answer")).to_be_focused()
    site_model.script(Reply(["Quite ", "right, ", "it is ", "magma."], token_delay=0.4), purpose="feedback")
    page.keyboard.type("magma\n")
    expect(page.locator(".streaming")).to_contain_text("Quite")
    assert not page.locator("#messages").evaluate("list => list.closest('[aria-live], [role=log], [role=status]')")
    expect(heard.filter(has_text="it is magma.")).to_have_count(1)
    check_with_axe(page)
    tab_to(page, page.get_by_role("button", name="Steam"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Activity complete")).to_be_focused()
    expect(heard.filter(has_text="summary for")).to_have_count(1)
    for once in ("Quite", "Which gas", "Well done"):
        expect(heard.filter(has_text=once)).to_have_count(1)

    page.evaluate("() => { speechSynthesis.speak = (speech) => (window.said = [speech.text, speech.lang]) }")
    page.evaluate("""async () => (await import("/static/js/seat.js")).emit("update", { run: {
        id: 0, language: "Mexican Spanish" } })""")
    tab_to(page, page.locator('.tools[tabindex="0"]'))
    for key in ("Home", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    tab_stop = page.locator('.tools[tabindex="0"]')
    page.get_by_role("button", name="Read aloud").press("Enter")
    expect(tab_stop).to_be_focused()
    text, language = page.evaluate("window.said")
    assert text in " ".join(tab_stop.locator("..").inner_text().split())
    assert language == "es"


def test_a_student_finds_a_message_is_seen_and_is_shut_out_on_signing_out(site, school, admin_page, new_page):
    room, session = school
    page = new_page(site.url, permissions=["clipboard-read", "clipboard-write"])
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    page.goto(f"{site.url}/rooms/")
    for _press in range(2):
        page.get_by_role("button", name="Theme").click()
    check_with_axe(page)
    page.get_by_role("searchbox").fill("fact 17.")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Fact 17.").click()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.locator("#messages .message")).to_have_count(233)
    expect(page.locator(".found")).to_contain_text("Fact 17.")
    expect(page.locator(".found")).to_be_in_viewport()
    expect(page.locator("#spoken p")).to_have_count(0)
    page.locator(".found .tools").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "Fact 17."

    admin_page.goto(site.url + room + "about/")
    check_with_axe(admin_page)
    admin_page.get_by_label("Title").fill("Minerals")
    admin_page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Minerals")).to_be_visible()
    expect(admin_page.get_by_text("2 here")).to_be_visible()
    other_tab = page.context.new_page()
    other_tab.goto(f"{site.url}/rooms/")
    other_tab.get_by_role("button", name="Not you?").click()
    expect(page.locator("#room")).to_have_count(0)
    expect(admin_page.get_by_text("1 here")).to_be_visible()


def test_a_new_room_names_itself_after_a_few_messages(site, site_model, admin_page):
    admin_page.goto(f"{site.url}/rooms/new/")
    admin_page.get_by_role("button", name="Make the room").click()
    site_model.script("Making granite")
    for count, text in enumerate(["Granite", "is made", "slowly"], 1):
        admin_page.get_by_label("Chat message").fill(text)
        admin_page.keyboard.press("Enter")
        expect(admin_page.locator("#messages .message")).to_have_count(count)
    expect(admin_page.get_by_role("heading", name="Making granite")).to_be_visible()
    check_with_axe(admin_page)
