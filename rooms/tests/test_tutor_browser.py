from playwright.sync_api import expect

from opencompletion.launch import launched
from opencompletion.tests.stack import answer

SET_UP = """
from django.test import Client
from people.models import User
from rooms.tests.test_tutor import tutored
lessons = tutored(User.objects.create(username="teacher", role="teacher"))
client = Client()
client.force_login(lessons.enrol())
print(lessons.offering.pk, *[f"{name} {cookie.value}" for name, cookie in client.cookies.items()])
"""


def test_a_tutors_quiz_is_resumed_after_a_restart(site_model, site_database, new_page, tmp_path):
    env = site_model.env | site_database | {"OPENCOMPLETION_DATA_DIR": str(tmp_path / "data"), "EMBEDDING_MODEL": ""}
    with launched(env) as site:
        offering, name, value = site.manage("shell", "-v", "0", "-c", SET_UP).split()
        page = new_page(site.url)
        page.context.add_cookies([{"name": name, "value": value, "url": site.url}])
        page.goto(f"{site.url}/courses/{offering}/")
        page.get_by_role("button", name="Ask the tutor").click()
        expect(page.get_by_text("Your teachers can read what you say to the tutor.")).to_be_visible()
        page.get_by_label("Chat message").fill("What are halves?")
        page.keyboard.press("Enter")
        page.get_by_text("notes.pdf, p. 3").first.click()
        expect(page.locator(".cited blockquote")).to_be_visible()
        page.get_by_role("button", name="Quiz me").click()
        answer(page, "yes")
        expect(page.locator(".message.question")).to_have_count(2)
        asked = page.locator(".message.question").last.inner_text().strip()
        page.get_by_role("button", name="Ask the tutor").click()
        page.get_by_role("button", name="I’m stuck").click()
        expect(page.locator(".cited")).to_have_count(2)
        page.goto("about:blank")
    assert site.process.poll() is not None

    with launched(env) as site:
        page.goto(f"{site.url}/courses/{offering}/")
        page.get_by_role("button", name="Ask the tutor").click()
        page.get_by_role("button", name="Quiz me").click()
        expect(page.locator(".from-model").last).to_contain_text("is still open")
        expect(page.locator(".message.question").last).to_have_text(asked)
        page.get_by_role("button", name="Close").click()
        answer(page, "yes")
        expect(page.locator(".message.question")).to_have_count(3)
        page.goto(f"{site.url}/courses/{offering}/")
        page.locator(".map-card").get_by_role("link", name="Halves. Learning").click()
        expect(page.locator(".trail > li.right")).to_have_count(2)
        expect(page.get_by_text("After help or a retry")).to_have_count(1)
        assert "Traceback" not in site.output(), site.output()
