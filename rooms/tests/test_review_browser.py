from playwright.sync_api import expect

from opencompletion.tests.stack import answer, join, link_to
from rooms.tests.conftest import VOLCANOES

MISJUDGED = "melted stone #incorrect"


def test_a_wrong_grade_is_appealed_and_overridden_and_the_next_is_right(site, new_page, admin_page):
    link = link_to(site, VOLCANOES)
    first, silent = join(new_page, link, "First student"), join(new_page, link, "Second student")
    for student in (first, silent):
        answer(student, MISJUDGED)
        expect(student.locator(".answer .badge")).to_have_text("Not quite")
    first.get_by_role("button", name="I think I was right").click()
    expect(first.locator("#messages .answer")).to_contain_text("Sent to your teacher")

    admin_page.reload()
    admin_page.get_by_role("link", name="Grades to review").click()
    expect(admin_page.locator(".group").first).to_be_focused()
    for key, said, mark in [("1", "Saved", "Right"), ("u", "Undone", "Not quite"), ("1", "Saved", "Right")]:
        admin_page.keyboard.press(key)
        expect(admin_page.locator("#said")).to_contain_text(said)
        expect(first.locator(".answer .badge")).to_have_text(mark)
    expect(first.locator("#messages")).to_contain_text("It now counts as right.")

    third = join(new_page, link, "Third student")
    answer(third, MISJUDGED)
    expect(third.locator(".answer .badge")).to_have_text("Right")

    admin_page.goto(third.url)
    admin_page.locator("#messages .answer").hover()
    admin_page.locator("#messages .answer .tools").click()
    admin_page.get_by_role("button", name="See or change the grade").click()
    expect(admin_page.locator(".history")).to_contain_text("The same answer, confirmed by a teacher")

    admin_page.get_by_role("link", name="Molten rock").click()
    admin_page.get_by_role("button", name="Preview a regrade").click()
    expect(admin_page.get_by_role("heading", name="1 of 2 would change")).to_be_visible()
    admin_page.get_by_role("button", name="Apply, and tell the students").click()
    expect(silent.locator(".answer .badge")).to_have_text("Right")
