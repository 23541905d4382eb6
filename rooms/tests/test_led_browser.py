from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from opencompletion.tests.stack import answer, join
from rooms.tests.conftest import VOLCANOES

ASSIGN = """
from activities.models import Activity
from rooms.assigning import assign
print(assign(Activity.objects.get(slug="volcanoes"), None, "led").code)
"""


def check(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_a_teacher_leads_three_students_and_watches_them(site, site_model, admin_page, new_page):
    site.manage("import_activity", VOLCANOES, "--slug", "volcanoes")
    code = site.manage("shell", "-c", ASSIGN).split()[-1]
    board, wall = admin_page, admin_page.context.new_page()
    board.goto(f"{site.url}/admin/live/{code}/")
    wall.goto(f"{site.url}/admin/live/{code}/projector/")
    expect(wall.get_by_text("Waiting for the class")).to_be_visible()
    one, two, three = students = [join(new_page, f"{site.url}/join/{code}/", f"Student {n}") for n in "ABC"]
    rows = board.locator("#rows tr")
    expect(rows).to_have_count(3)

    kept = board.get_by_role("button", name="Message: Student C")
    kept.focus()
    three.get_by_role("button", name="Ask for help").click()
    expect(rows.first).to_contain_text("Student C Asking for help")
    expect(kept).to_be_focused()

    with site_model.holding("classify"):
        for page, text in zip(students, ["it is magma", "magma I think", "<b>lava</b> #incorrect"], strict=True):
            answer(page, text)
        expect(wall.get_by_text("3 are still being marked.")).to_be_visible()
    expect(three.locator("#messages .badge")).to_have_text("Not quite")
    expect(one.get_by_text("Your answer is in.")).to_be_visible()
    expect(one.locator("#messages .answer")).to_have_count(1)
    expect(board.locator("#rows .mark-r")).to_have_count(2)
    expect(wall.locator(".bars li")).to_have_count(0)
    wall.get_by_role("button", name="Show results").click()
    expect(wall.locator(".bars strong")).to_have_text(["2", "1"])
    assert "Student" not in wall.locator("main").inner_text()
    check(wall)
    check(board)

    kept.click()
    board.get_by_label("Your message").fill("Think of <i>under</i> the ground")
    board.get_by_role("button", name="Send").click()
    expect(three.locator("#messages")).to_contain_text("Think of <i>under</i> the ground")
    board.get_by_role("button", name="Helped: Student C").click()
    expect(three.get_by_role("button", name="Ask for help")).to_be_visible()
    board.get_by_role("button", name="Pause").click()
    expect(two.locator("#stopped")).to_be_visible()
    board.get_by_role("button", name="Resume").click()
    expect(two.locator("#stopped")).to_be_hidden()
    board.get_by_role("link", name="Molten rock").click()
    expect(board.locator(".buckets section").last).to_contain_text("<b>lava</b>")
    check(board)

    wall.get_by_role("button", name="Follow the majority").click()
    for page in students:
        page.get_by_role("button", name="Neon").click()
    expect(wall.locator(".asked")).to_contain_text("Which gas")
    expect(wall.get_by_text("3 of 3 answered")).to_be_visible()
    wall.get_by_role("button", name="Ask again").click()
    expect(wall.get_by_text("0 of 3 answered")).to_be_visible()
    wall.get_by_role("button", name="Show results").click()
    wall.get_by_role("button", name="Follow: Correct").click()
    for page in [*students, wall]:
        expect(page.get_by_role("heading", name="Activity complete")).to_be_visible()
        expect(page.locator("main")).to_contain_text("Well done, everyone.")
    one.reload()
    assert "lava" not in one.content()
    assert "Think of" not in one.content()
