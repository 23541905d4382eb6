import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from activities.publishing import publish
from activities.tests.playing import ONWARD, ask, source_of
from activities.tests.test_graded_code import BUCKETS, DOUBLE, needs_sandbox
from codeexec import running
from codeexec.programs import Unavailable
from opencompletion.tests.stack import join
from rooms import assigning, notices, screen, turns, writing
from rooms.live import marking
from rooms.safety.exporting import export

pytestmark = needs_sandbox
STEP = ask({name: {} for name in BUCKETS}, code=DOUBLE, feedback_tokens_for_ai="Help.")
ECHO = "import sys\nn = input()\nprint(n, '<b>\\0')\nprint(n, file=sys.stderr)"


@pytest.fixture
def mode():
    return "together"


@pytest.fixture
def assignment(teacher, model, mode):
    return assigning.assign(publish(source_of(STEP, ONWARD), owner=teacher).activity, teacher, mode)


def marked(student, answer):
    if answer.asked_in:
        marking.mark_waiting(answer.pk)
    turns.apply_waiting(student.run.pk)
    for message in student.room.messages.filter(task__isnull=False):
        writing.fill(message.pk)
    answer.refresh_from_db()
    return answer


@pytest.mark.parametrize("mode", assigning.Assignment.Mode.values)
def test_visible_tests_are_shown_and_hidden_ones_reach_nobody(first, teacher, model):
    answer = marked(first, first.send(ECHO))
    assert (answer.bucket, answer.score, answer.grades.get().stage) == ("incorrect", 0, "tests")
    shown = json.dumps(screen.catch_up(first.seat, 0))
    assert "0 of 4 tests passed" in shown and "5 &lt;b&gt;" in shown and "Hidden test" in shown
    exported = export(teacher, first.user)["answers"][0]
    assert len(model.calls()) == 1
    for leaving in (shown, repr(exported["tests"]), repr(model.calls())):
        assert not any(secret in leaving for secret in ("7001", "14002", "Secret name"))


def test_indentation_survives_saving_in_a_program_alone(first):
    assert marked(first, first.send("\n\n  print(1)\n")).text == "  print(1)"
    assert marked(first, first.send("```py\nprint(2 * int(input()))\n```")).bucket == "correct"
    assert first.send("  words").text == "words"


@pytest.mark.parametrize("mode", ["together", "led"])
def test_an_outage_waits_and_says_so(first, monkeypatch):
    def down(program):
        raise Unavailable("The key unsb-pk-1 was refused.")

    with monkeypatch.context() as outage:
        outage.setattr(running, "execute", down)
        answer = marked(first, first.send("print(2 * int(input()))"))
    assert (answer.status, first.run.state.attempts) == ("waiting", 0) and answer.notice in notices.ABOUT_ANSWERS
    assert "cannot be run just now" in screen.show_message(answer.message)["html"]
    assert marked(first, answer).score == 1


def test_a_student_fails_mends_and_passes(site, new_page):
    link = site.url + site.manage("assign_activity", "python-loops").strip()
    page = join(new_page, link, "Student A")
    box, keys = page.get_by_label("Your answer"), page.keyboard
    assert box.input_value().startswith("days = int(input())\n")
    box.fill("total = 0\n")
    keys.type("for day in range(int(input())):\ntotal += day\n")
    keys.press("Shift+Tab")
    keys.type("print(total)")
    program = "total = 0\nfor day in range(int(input())):\n    total += day\nprint(total)"
    expect(box).to_have_value(program)
    keys.press("Escape")
    keys.press("Tab")
    expect(page.get_by_role("button", name="Send")).to_be_focused()
    keys.press("Enter")

    expect(page.locator(".tally")).to_have_text("0 of 3 tests passed")
    expect(page.locator(".test[open] pre")).to_have_text(["3", "6", "3"])
    expect(box).to_have_value(program)
    assert "66795" not in page.content()
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_label("Your answer")).to_have_value(program)

    mended = program.replace("input())", "input()) + 1")
    box.fill(mended)
    page.reload()
    expect(box).to_have_value(mended)
    box.press("Control+Enter")
    expect(page.locator(".tally").last).to_have_text("3 of 3 tests passed")
    expect(box).to_have_value("target = int(input())\ncoins = 1\ndays = 0\n\nprint(days)\n")
