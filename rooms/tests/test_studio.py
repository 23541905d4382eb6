from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from activities import attachments, drafts
from activities.models import Activity
from activities.publishing import publish, read
from activities.starters import STARTERS
from activities.tests.test_publishing import SOURCE
from activities.tests.test_studio_files import PICTURED, png
from people.models import User
from rooms import assigning
from rooms.models import Answer, Assignment, Membership, Run
from rooms.tests.test_pages import as_user


@pytest.fixture
def sharer(db):
    return User.objects.create(username="sharer", role="teacher")


@pytest.fixture
def activity(teacher, sharer):
    activity = publish(SOURCE, owner=teacher).activity
    activity.shared_with.add(sharer)
    return activity


def change(activity, source):
    drafts.save(drafts.of(activity), source, activity.owner)


@pytest.mark.parametrize("key", STARTERS)
def test_a_template_starts_a_clean_draft_with_the_teachers_title(teacher, key):
    assert as_user(teacher).post(f"/admin/activities/start/{key}/", {"title": "Tides: #1"}).url.endswith("/edit/")
    activity = Activity.objects.get(owner=teacher, published=None, title="Tides: #1")
    reading = read(activity.draft.source)
    assert (reading.problems, reading.activity.has_scripts) == ([], False)


@pytest.mark.parametrize("in_library", [False, True])
@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        *[("get", path, "readers") for path in ("", "download/", "copy/")],
        *[("post", path, "readers") for path in ("copy/", "assign/")],
        *[("get", path, "editors") for path in ("edit/", "revise/", "download/?draft")],
        ("post", "revise/", "editors"),
        *[("post", path, "owner") for path in ("share/", "library/", "archive/", "")],
    ],
)
def test_who_may_do_what(activity, teacher, sharer, colleague, in_library, method, path, allowed):
    Activity.objects.update(in_library=in_library)
    url, form = activity.get_absolute_url() + path, {"title": "Mine", "mode": "own", "delete": ""}
    assert getattr(Client(), method)(url).url.endswith(f"?next={url}".replace("%", "%25").replace("?d", "%3Fd"))
    student = User.objects.create(username="student")
    replies = [
        as_user(user).generic(method, url) if method == "get" else as_user(user).post(url, form)
        for user in (student, colleague, sharer, teacher)
    ]
    expected = [False, allowed == "readers" and in_library, allowed != "owner", True]
    assert [reply.status_code in (200, 302) or reply.status_code for reply in replies] == [
        each or 404 for each in expected
    ]


def test_sharing_is_given_and_taken_back(activity, teacher, colleague):
    url, student = activity.get_absolute_url(), User.objects.create(username="student")
    for form, status in [({}, 200), ({"remove": ""}, 404)]:
        as_user(teacher).post(f"{url}share/", {"colleague": colleague.pk} | form)
        assert as_user(colleague).get(f"{url}edit/").status_code == status
    as_user(teacher).post(f"{url}share/", {"colleague": student.pk})
    assert not student.shared_activities.exists()


def test_the_library_gives_only_what_is_published(activity, teacher, colleague, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    activity = publish(PICTURED, activity=activity).activity
    for name, colour in [("café.png", "red"), ("secret.png", "blue")]:
        attachments.add(activity, name, png(colour), keep_name=True)
    change(activity, PICTURED.replace("Hello", "Secret"))
    url = activity.get_absolute_url()
    as_user(teacher).post(f"{url}library/")
    for page in (url, "/admin/"):
        text = as_user(colleague).get(page).text
        assert ("Señales" in text, "Secret" in text, "Unpublished" in text) == (True, False, False)
    for user, secret, files in [(colleague, False, 1), (teacher, True, 2)]:
        as_user(user).post(f"{url}copy/", {"title": "A copy"})
        made = user.activities.get(title="A copy")
        assert ("Secret" in made.draft.source, made.attachments.count()) == (secret, files)

    link = assigning.assign(activity, colleague)
    as_user(teacher).post(f"{url}library/", {"remove": ""})
    assert link.code in as_user(colleague).get(url).text
    assert as_user(colleague).get(f"{url}download/").status_code == 404


@pytest.mark.parametrize("source", [SOURCE, "sections: [", "sections: [{steps: [3]}]", "[]"])
def test_every_page_copes_with_a_draft(teacher, source):
    url, client = drafts.create(source, teacher, "Rough").get_absolute_url(), as_user(teacher)
    for page in ("/admin/", "/admin/reports/", "/admin/activities/activity/add/", url, f"{url}revise/"):
        assert client.get(page).status_code == 200
    assert client.get(f"{url}download/").text == source
    assert "Publish it first" in client.post(f"{url}assign/", {"mode": "own"}, follow=True).text
    assert "Publish it first" in client.post(f"{url}library/", follow=True).text
    assert client.post(f"{url}copy/", {"title": "Again"}).url.endswith("/edit/")


def test_what_has_results_is_archived_and_not_deleted(first, assignment, teacher, model):
    url, client = assignment.activity.get_absolute_url(), as_user(teacher)
    assert "cannot be deleted" in client.post(url, {"delete": ""}, follow=True).text
    client.post(f"{url}archive/")
    client.post(f"{url}assign/", {"mode": "own"})
    Client().post(assignment.get_absolute_url(), {"name": "Late"})
    as_user(User.objects.create(username="late")).post(assignment.get_absolute_url())
    assert first.play("magma").status == "done"
    for action in ("stop", "again"):
        client.post(f"{first.room.get_absolute_url()}{action}/")
    assert [model.objects.count() for model in (Assignment, Membership, Run)] == [1, 1, 1]
    assert "First student" in client.get("/admin/reports/").text
    assert ["Volcanoes" in client.get(page).text for page in ("/admin/", "/admin/?shelf=archive")] == [False, True]
    client.post(f"{url}archive/", {"remove": ""})
    client.post(f"{first.room.get_absolute_url()}again/")
    assert Run.objects.count() == 2


def test_what_has_no_results_is_deleted_with_its_links(assignment, teacher):
    drafts.of(assignment.activity)
    as_user(teacher).post(assignment.activity.get_absolute_url(), {"delete": ""})
    assert not Activity.objects.exists()


def test_home_says_what_needs_attention(first, second, activity, teacher, colleague, monkeypatch):
    def home(user=teacher):
        return as_user(user).get("/admin/").text

    drafts.of(activity)
    activity = publish(SOURCE + "# Uploaded since\n", activity=activity).activity
    waiting, failed = first.send("magma"), second.send("lava")
    assert "Nothing just now" in home()
    change(activity, SOURCE + "# Edited\n")
    assert "Unpublished changes" in home()
    change(activity, "sections: [")
    Answer.objects.filter(pk=waiting.pk).update(created=timezone.now() - timedelta(minutes=5))
    Answer.objects.filter(pk=failed.pk).update(status="failed", fault="The script broke")
    activity.versions.update(has_scripts=True)
    monkeypatch.setattr("codeexec.sandbox.problem", lambda: "Install bubblewrap.")
    for words in ("1 error", "1 answer waiting", "1 answer failed", "The script broke", "Install bubblewrap."):
        assert (words in home(), words in home(colleague)) == (True, False)
    second.send("lava")
    assert "answer failed" not in home()
    assert "2 joined, 0 finished" in home()
    Run.objects.update(status="completed")
    assert "2 joined, 2 finished" in home()


def test_search_finds_every_word(activity, assignment, teacher):
    previews = as_user(teacher).get("/admin/", {"q": "VOLC noes\0"}).context["previews"]
    assert [found for _key, _title, page in previews for found in page] == [assignment.activity]


def test_home_makes_as_many_queries_for_200_activities_as_for_four(teacher, colleague):
    def queries_after_adding(fours):
        for _four in range(fours):
            drafts.create("sections: [", teacher, "Rough")
            change(publish(SOURCE, owner=teacher).activity, SOURCE + "# Edited\n")
            assigning.assign(publish(SOURCE).activity, teacher)
            publish(SOURCE, owner=colleague).activity.shared_with.add(teacher)
        client = as_user(teacher)
        with CaptureQueriesContext(connection) as queries:
            assert client.get("/admin/").status_code == 200
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(49) <= 17
