import csv
import io

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from opencompletion.tests.stack import answer
from rooms.tests.conftest import VOLCANOES


def open_form(site, teacher, class_name):
    """Makes a class of four with personal codes, and gives each student's code."""
    site.manage("import_activity", VOLCANOES, "--slug", "volcanoes")
    script = f"""
from people.models import *
school_class = SchoolClass.objects.create(name="{class_name}", joining="personal")
school_class.teachers.set(User.objects.filter(is_staff=True))
for name in ["Al", "Bo", "Cy", "Di"]:
    code = f"{{name.upper()}}ABCDEFG{{school_class.pk + 1}}"
    student = User.objects.create(username=code, name=name)
    school_class.enrolments.create(student=student, on_roster=True, personal_code=code)
    print(code)
"""
    codes = site.manage("shell", "-v", "0", "-c", script).split()
    teacher.goto(f"{site.url}/admin/activity/volcanoes/")
    teacher.get_by_role("link", name="Assign", exact=True).click()
    teacher.get_by_label("Class", exact=True).select_option(label=class_name)
    return codes


def arrive(site, new_page, code, button="Start"):
    page = new_page(site.url)
    page.get_by_label("The code or link").fill(code)
    page.get_by_role("button", name="Go").click()
    page.get_by_role("main").locator("button.primary").click()
    page.get_by_role("main").locator(".primary", has_text=f"{button}: Volcanoes").click()
    expect(page.get_by_label("Your answer")).to_be_visible()
    return page


def finish(page):
    answer(page, "magma")
    page.get_by_role("button", name="Steam").click()
    expect(page.get_by_role("heading", name="Activity complete")).to_be_visible()


def results(site, class_name, *columns):
    rows = csv.DictReader(io.StringIO(site.manage("completion_report", "--class", class_name).lstrip("\ufeff")))
    return [[row[column] for column in columns] for row in rows]


def check(page):
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


def test_each_at_their_own_pace(site, admin_page, new_page):
    teacher = admin_page
    codes = open_form(site, teacher, "Year 7")
    teacher.get_by_label("Only some of the class").check()
    for name in ("Al", "Bo", "Cy"):
        teacher.get_by_label(name, exact=True).check()
    teacher.get_by_label("Due", exact=True).fill("2100-01-01T09:00")
    teacher.get_by_label("Pass mark").fill("60")
    teacher.get_by_label("Runs allowed").fill("2")
    check(teacher)
    teacher.get_by_role("button", name="Assign").click()
    expect(teacher.get_by_text("0 of 3 finished")).to_be_visible()
    al, bo, cy = (arrive(site, new_page, code) for code in codes[:3])
    finish(al)

    answer(bo, "lava #incorrect")
    expect(bo.get_by_text("2 attempts left")).to_be_visible()
    bo.on("dialog", lambda dialog: dialog.accept())
    bo.locator("summary", has_text="More").click()
    bo.get_by_role("button", name="Stop this activity").click()
    bo.get_by_role("button", name="Play again").click()
    finish(bo)
    expect(bo.get_by_role("button", name="Play again")).to_have_count(0)
    bo.get_by_role("link", name="Done").click()
    expect(bo.get_by_text("You scored 50%")).to_be_visible()
    check(bo)

    answer(cy, "magma")
    expect(cy.get_by_role("button", name="Steam")).to_be_visible()
    elsewhere = arrive(site, new_page, codes[2], "Carry on")
    expect(elsewhere.get_by_role("button", name="Steam")).to_be_visible()

    teacher.reload()
    check(teacher)
    teacher.get_by_role("row", name="Cy").get_by_role("link", name="Extend").click()
    check(teacher)
    teacher.get_by_role("button", name="Excuse").click()
    expect(teacher.get_by_text("Cy is excused.")).to_be_visible()
    assert results(site, "Year 7", "Learner", "Status", "Score (%)", "Runs", "Passed", "Excused") == [
        ["Al", "completed", "100.0", "1", "yes", "no"],
        ["Bo", "completed", "50.0", "2", "no", "no"],
        ["Cy", "in progress", "50.0", "1", "", "yes"],
    ]


def test_together_in_groups(site, admin_page, new_page):
    teacher = admin_page
    codes = open_form(site, teacher, "Year 8")
    teacher.get_by_role("radio", name="Together").check()
    teacher.get_by_label("Students in each group").fill("2")
    teacher.get_by_role("button", name="Assign").click()
    expect(teacher.get_by_text("Together in groups of 2")).to_be_visible()
    al, bo, cy = (arrive(site, new_page, code) for code in codes[:3])
    finish(al)
    expect(bo.get_by_role("heading", name="Activity complete")).to_be_visible()
    expect(cy.locator("#messages .answer")).to_have_count(0)
    finish(cy)

    teacher.reload()
    expect(teacher.get_by_role("list", name="Groups").locator("p")).to_have_text(["Al, Bo", "Cy"])
    assert results(site, "Year 8", "Attendance") == [["answered"], ["present"], ["answered"], ["absent"]]
    teacher.get_by_role("main").get_by_role("link", name="Report").click()
    expect(teacher.get_by_role("row", name="Di")).to_contain_text("Absent")
    check(teacher)
