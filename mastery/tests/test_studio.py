import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from activities import publishing as activities
from activities.models import Activity
from mastery import drafts
from mastery.models import Course
from mastery.tests.building import HALVES, THIRDS, small_course
from people.models import AuditEntry, User

pytestmark = pytest.mark.django_db
PAGE = "/admin/course/fractions/"


@pytest.fixture
def teacher(client):
    user = User.objects.create(username="teacher", role="teacher")
    client.force_login(user)
    return user


def post(client, path, **data):
    data.setdefault("revision", Course.objects.get(slug="fractions").revision)
    return client.post(PAGE + path, data, follow=True).content.decode()


def test_from_a_title_to_a_published_course(client, teacher):
    for text in (HALVES, THIRDS):
        activities.publish(text, owner=teacher)
    assert "No courses yet" in client.get("/admin/courses/").content.decode()
    client.post("/admin/courses/new/", {"title": "Fractions"})
    post(client, "add/", activity=["halves", "thirds"])
    post(client, "skill/?id=thirds", title="Thirds", criticality="critical", prerequisites=["halves"])
    post(client, "arrange/", up="thirds")
    step = Activity.objects.get(slug="halves").published.sections.get().steps.first()
    scores = {f"{step.identity}:incorrect": "0.5", f"{step.identity}:bigger_is_more": "none"}
    post(client, "activity/?id=halves", pass_mark="70", **scores)
    assert "Version 1 is published" in post(client, "publish/")
    course = Course.objects.get()
    parts = course.parts.values_list("activity__slug", "required", "pass_mark")
    assert list(parts) == [("thirds", True, None), ("halves", False, 70)]
    assert course.skills.values_list("threshold", "prerequisites").get(key="thirds") == (0.9, ["halves"])
    assert course.items.get(identity=step.identity).scores == {"incorrect": 0.5, "bigger_is_more": None}
    assert '<option value="0.5" selected>' in client.get(PAGE + "activity/?id=halves").content.decode()
    assert AuditEntry.objects.filter(action="Published a course", actor=teacher).exists()
    assert "Skill changed: Third parts" in post(client, "skill/?id=thirds", title="Third parts", criticality="critical")
    assert course.skills.get(key="thirds").title == "Thirds"


def test_a_cycle_is_refused_by_name(client, teacher):
    small_course(teacher)
    page = post(client, "skill/?id=halves", title="Halves", criticality="critical", prerequisites=["thirds"])
    assert "“Halves” → “Thirds” → “Halves”" in page
    assert Course.objects.get().revision == 0


def test_a_stale_page_changes_nothing_and_keeps_what_was_typed(client, teacher):
    small_course(teacher)
    post(client, "details/", title="First")
    page = post(client, "details/", title="Second", revision=0)
    assert "changed elsewhere" in page
    assert 'value="Second"' in page
    assert "changed elsewhere" in post(client, "publish/", revision=0)
    course = Course.objects.get()
    assert (drafts.of(course).title, course.title) == ("First", "Fractions")


def test_another_teachers_activity_cannot_be_added_nor_read_once_withdrawn(client, teacher):
    small_course(teacher)
    other = User.objects.create(username="other", role="teacher")
    hidden = activities.publish(HALVES, owner=other).activity
    assert "Tick one or more" in post(client, "add/", activity=[hidden.slug])
    Activity.objects.filter(slug="halves").update(owner=other)
    assert "bigger_is_more" not in client.get(PAGE + "activity/?id=halves").content.decode()
    assert "cannot be exported" in client.post(PAGE + "export/", follow=True).content.decode()


def test_an_activity_cannot_be_deleted_until_its_course_is(client, teacher):
    small_course(teacher)
    page = client.post("/admin/activity/halves/", {"delete": ""}, follow=True).content.decode()
    assert "is in a published course" in page
    assert "is deleted" in post(client, "delete/")
    client.post("/admin/activity/halves/", {"delete": ""})
    assert list(Activity.objects.values_list("slug", flat=True)) == ["thirds"]


def test_an_exported_zip_comes_back_as_a_new_course(client, teacher):
    small_course(teacher)
    data = io.BytesIO(b"".join(client.post(PAGE + "export/").streaming_content)).getvalue()
    response = client.post("/admin/courses/import/", {"file": SimpleUploadedFile("f.zip", data)})
    assert response.url == "/admin/course/fractions-2/"
    response = client.post("/admin/courses/import/", {"file": SimpleUploadedFile("f.zip", data[:100])})
    assert "damaged" in response.content.decode()
    assert (Course.objects.count(), Activity.objects.count()) == (2, 4)


@pytest.mark.parametrize(
    ("way", "key", "order"),
    [
        ("down", "halves", ["thirds", "halves"]),
        ("up", "thirds", ["thirds", "halves"]),
        ("down", "thirds", ["halves", "thirds"]),
        ("up", "halves", ["halves", "thirds"]),
    ],
)
def test_moving_an_activity_returns_to_its_row(client, teacher, way, key, order):
    small_course(teacher)
    response = client.post(PAGE + "arrange/", {way: key, "revision": 0})
    assert [entry.id for entry in drafts.of(Course.objects.get()).activities] == order
    assert response.url == f"{PAGE}#part-{order.index(key) + 1}"


def test_a_drafts_changes_are_told_in_words(teacher):
    published = drafts.of(small_course(teacher))
    assert list(drafts.changes(published, published)) == []
    turned = published.model_copy(update={"skills": published.skills[::-1], "activities": published.activities[::-1]})
    assert list(drafts.changes(published, turned)) == ["Skills are reordered.", "Activities are reordered."]
    fewer, title = drafts.without_activity(published, "thirds"), Activity.objects.get(slug="thirds").title
    assert list(drafts.changes(published, fewer)) == ["Skill removed: Thirds", f"Activity removed: {title}"]
    assert list(drafts.changes(fewer, published)) == ["Skill added: Thirds", f"Activity added: {title}"]
