import yaml
from playwright.sync_api import expect

from opencompletion.launch import launched
from rooms.templatetags.choices import code_spans

STEP = {
    "step_id": "list",
    "title": "Listing",
    "question": "Which lists files?",
    "choices": {"`ls <b>`": "correct", "Use `cd ..` <i>twice</i>": "incorrect"},
    "buckets": ["correct", "incorrect"],
    "transitions": {"correct": {"content_blocks": ["Yes."]}, "incorrect": {}},
}
SOURCE = yaml.safe_dump({"title": "Shell", "sections": [{"section_id": "shell", "title": "Shell", "steps": [STEP]}]})
SET_UP = f"""
from django.test import Client
from activities.publishing import publish
from people.models import User
from rooms import assigning
teacher, student = User.objects.create(username="t", role="teacher"), User.objects.create(username="s", name="Sam")
room = assigning.join(assigning.assign(publish({SOURCE!r}, owner=teacher).activity, teacher, "own"), student)
client = Client()
client.force_login(student)
print(room.get_absolute_url(), *[name + " " + cookie.value for name, cookie in client.cookies.items()])
"""


def test_only_a_pair_of_single_backticks_makes_code():
    assert code_spans("a ` <b>") == "a ` &lt;b&gt;"
    assert code_spans("```ls```") == "```ls```"


def test_a_choice_is_shown_as_code_and_still_matches(site_model, site_database, new_page, tmp_path):
    env = site_model.env | site_database | {"OPENCOMPLETION_DATA_DIR": str(tmp_path / "data"), "EMBEDDING_MODEL": ""}
    with launched(env) as site:
        path, name, value = site.manage("shell", "-v", "0", "-c", SET_UP).split()
        page = new_page(site.url)
        page.context.add_cookies([{"name": name, "value": value, "url": site.url}])
        page.goto(site.url + path)
        wrong = page.get_by_role("button", name="twice")
        expect(wrong).to_have_text("Use cd .. <i>twice</i>", use_inner_text=True)
        wrong.locator("code").click()
        expect(page.locator("#messages").get_by_text("Not quite")).to_have_count(1)
        expect(page.get_by_role("button", name="Send")).to_be_enabled()
        page.get_by_role("button", name="ls <b>").locator("code").click()
        expect(page.locator(".answer .badge")).to_have_text(["Not quite", "Right"])
        expect(page.locator("#messages .said").last).to_have_text("ls <b>", use_inner_text=True)
        assert not site_model.calls("classify")
