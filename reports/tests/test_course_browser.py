from openpyxl import load_workbook
from playwright.sync_api import expect

from mastery.tests.building import THIRDS
from opencompletion.tests.stack import answer


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def test_a_course_is_made_set_mastered_and_reported(site, admin_page, new_page, tmp_path):
    (tmp_path / "thirds.yaml").write_text(THIRDS)
    site.manage("import_activity", tmp_path / "thirds.yaml", "--slug", "thirds")
    teacher = admin_page
    follow(teacher, "Classes")
    teacher.get_by_label("Name of a new class").fill("Year 6")
    press(teacher, "Create class")
    link = teacher.get_by_label("Link for students").input_value()

    follow(teacher, "Courses")
    brand, theme = (teacher.locator(each).bounding_box() for each in (".top .brand", "#theme"))
    assert theme["y"] < brand["y"] + brand["height"], "An administrator's top bar fits on one line."
    expect(teacher.get_by_role("link", name="Fractions")).to_be_visible()  # The sample.
    follow(teacher, "New course")
    teacher.get_by_label("Title").fill("Sharing")
    press(teacher, "Make the course")
    follow(teacher, "Add activities")
    teacher.get_by_label("Thirds").check()
    press(teacher, "Add to the course")
    teacher.get_by_role("region", name="Skills").get_by_role("link", name="thirds").click()
    teacher.get_by_label("Criticality").select_option("critical")
    press(teacher, "Save")
    press(teacher, "Publish")
    teacher.get_by_label("Set it for a class").select_option(label="Year 6")
    press(teacher, "Set the course")

    student = new_page(link)
    student.get_by_label("Your name").fill("Zoë")
    student.keyboard.press("Enter")
    student.get_by_role("link", name="Open").filter(has_text="Sharing").click()
    course = student.url
    student.get_by_role("region", name="Thirds").get_by_role("button", name="Start").click()
    for text, reply in (("no", "A hint for t1."), ("yes", "Is t2 so?"), ("yes", "Is t3 so?")):
        answer(student, text)
        expect(student.get_by_text(reply).first).to_be_visible()
    answer(student, "yes")
    expect(student.get_by_label("Your answer")).to_be_hidden()

    # The first question was passed only after a hint, so the end of the activity is not yet mastery.
    student.goto(course)
    press(student, "Practise")
    expect(student.get_by_text("Is t1 so?").first).to_be_visible()
    answer(student, "yes")
    expect(student.get_by_role("heading", name="Skill mastered")).to_be_visible()
    follow(student, "Back to the map")
    expect(student.get_by_role("link", name="See your certificate")).to_be_visible()

    teacher.goto(f"{site.url}/admin/course/sharing/")
    follow(teacher.get_by_role("main"), "Report")
    with teacher.expect_download() as download:
        teacher.locator("a[href*='courses.xlsx']").first.click()
    download.value.save_as(tmp_path / "courses.xlsx")
    headings, *lines = load_workbook(tmp_path / "courses.xlsx").worksheets[0].values
    (row,) = (dict(zip(headings, line, strict=True)) for line in lines)
    assert (row["Learner"], row["Class"], row["Course"], row["Status"]) == ("Zoë", "Year 6", "Sharing", "completed")
    assert (row["Reached the end"], row["Passed"], row["Critical skills mastered"], row["Course version"]) == (1,) * 4
    assert row["Completed (UTC)"] and row["Certificate"]
