from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

SEED = """
from activities.models import Step
from activities.publishing import publish
from people.models import User
from rooms import assigning
from rooms.models import Answer
from rooms.review import overriding
from rooms.tests.conftest import VOLCANOES, Student
teacher = User.objects.get(username="head")
assignment = assigning.assign(publish(VOLCANOES.read_text(), owner=teacher).activity, teacher)
for text in ("magmer", "magmah", "the runny stuff, magmar", "lava", "Lava", "it is lava"):
    answer = Student(assignment, "Student").play(f"{text} #incorrect")
    if "magm" in text:
        overriding.decide(teacher, answer, "correct")
Answer.objects.filter(confirmation=None).update(provisional=True)
print(Step.objects.get(key="inside:rock").identity)
"""


def test_a_proposal_goes_from_a_worker_into_the_draft(site, site_model, admin_page):
    page, identity = admin_page, site.manage("shell", "-c", SEED).split()[-1]
    page.goto(f"{site.url}/admin/improve/{identity}/")
    site_model.script("Magma is correct, however it is spelt.", purpose="feedback")
    with site_model.holding("classify"):
        page.get_by_role("button", name="Propose better instructions").click()
        expect(page.get_by_text("has not seen: 0 of 1")).to_be_visible()
    expect(page.locator(".differences .added")).to_contain_text("however it is spelt")
    page.get_by_text("Give them a bucket").click()
    assert not Axe().run(page).response["violations"]
    page.get_by_role("button", name="Accept into the draft").click()
    expect(page.get_by_text("The new instructions are in the draft")).to_be_visible()
