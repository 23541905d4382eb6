from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def accessible(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_a_joiner_appears_is_approved_and_comes_back_on_a_new_device(admin_page, new_page):
    teacher = admin_page
    teacher.get_by_role("link", name="Classes").click()
    teacher.get_by_label("Name of a new class").fill("Year 8")
    teacher.get_by_role("button", name="Create class").click()
    teacher.get_by_role("link", name="Class settings").click()
    teacher.get_by_label("once a teacher approves").check()
    accessible(teacher)
    teacher.get_by_role("button", name="Save").click()

    student = new_page(teacher.get_by_label("Link for students").input_value())
    student.get_by_label("Your name").fill("Sam")
    student.keyboard.press("Enter")
    expect(student.get_by_text("Waiting for your teacher")).to_be_visible()
    accessible(student)
    expect(teacher.get_by_role("button", name="Approve all")).to_be_visible()
    accessible(teacher)
    teacher.get_by_role("button", name="Approve", exact=True).click()
    student.wait_for_url(lambda url: "/class/" not in url)

    teacher.get_by_role("link", name="Sam").click()
    teacher.get_by_role("button", name="Make a one-time code").click()
    phone = new_page(teacher.get_by_label("Link for a new device").input_value())
    accessible(teacher)
    phone.get_by_role("button", name="Yes, sign me in").click()
    expect(phone.get_by_role("banner")).to_contain_text("Sam")
    expect(phone.get_by_role("button", name="Not you?")).to_be_visible()
