import html
import re
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from activities import drafts
from activities.llm.gateway import ModelUnavailable
from activities.models import Activity
from mastery.drafting import composing, outlining, writing
from mastery.drafting.brief import Brief, Plan, PlannedSkill
from mastery.drafting.lesson import Chart, Drafted, Lesson, Point, Question, WrongAnswer
from mastery.models import Course
from rooms import sweeper
from rooms.access import Refused
from rooms.drafting import finishing, job, revising, starting
from rooms.models import Drafting
from rooms.queues import DRAFT

ASKED = {"topic": "Rocks & lava", "kind": "chart", "density": "5", "learners": "novice"}
PLAN = Plan(
    title="Rocks",
    skills=[
        PlannedSkill(id="magma", title="Magma", criticality="critical"),
        PlannedSkill(id="lava", title="Lava", prerequisites=["magma"]),
    ],
)


def drafted(skill, explanation="Magma is molten rock.", heat=None):
    question = Question(text="What is molten rock?", answer="Magma", wrong=[WrongAnswer(text="Ice")])
    chart = heat and Chart(title="Heat", points=[Point(label="Basalt", value=heat), Point(label="Dacite", value=900)])
    lesson = Lesson(explanation=[explanation], questions=[question], chart=chart)
    return Drafted(lesson, *composing.compose(lesson, skill, Brief()), "first")


@pytest.fixture(autouse=True)
def scripted(monkeypatch, client, teacher, settings, tmp_path):
    """What the model writes is tested in `mastery`, and the two are joined in the browser test."""
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(outlining, "propose", lambda *given, **more: PLAN)
    monkeypatch.setattr(writing, "write", lambda skill, brief, progress: drafted(skill))
    monkeypatch.setattr(writing, "redo", lambda skill, brief, lesson, key, instruction: drafted(skill, instruction))
    client.force_login(teacher)


def worked(drafting):
    while job.advance(drafting.pk):
        pass
    return Drafting.objects.get(pk=drafting.pk)


def begun(teacher, unattended=True):
    return starting.begin(teacher, [], Brief(topic="Rocks"), unattended)


def outline_form(drafting, **changes):
    fields = {"title": "Rocks", "revision": drafting.revision}
    for skill in drafting.plan["skills"]:
        names = ("title", "criticality", "kind", "prerequisites")
        fields |= {f"skill-{skill['id']}-{name}": skill[name] for name in names}
    return fields | {name.replace("__", "-"): value for name, value in changes.items()}


def test_an_unreadable_file_loses_neither_the_others_nor_what_was_typed(client):
    files = [SimpleUploadedFile("notes.txt", b"Magma is molten rock."), SimpleUploadedFile("scan.pdf", b"nothing")]
    page = client.post("/admin/courses/draft/", ASKED | {"files": files}).text
    assert "scan.pdf: " in page and "Rocks &amp; lava" in page and 'value="5" selected' in page
    assert not Course.objects.exists()
    kept = html.unescape(re.search(r'name="kept" value="([^"]+)"', page)[1])
    assert "lost on the way" in client.post("/admin/courses/draft/", ASKED | {"kept": kept[:-2]}).text
    client.post("/admin/courses/draft/", ASKED | {"kept": kept})
    drafting = Drafting.objects.get()
    assert drafting.course.sources.get().passages.get().text == "Magma is molten rock."
    assert drafting.brief == ASKED | {"density": 5}


def test_a_teacher_has_only_two_running(client, teacher, colleague):
    first, _second, _theirs = begun(teacher), begun(teacher), begun(colleague)
    assert "already being drafted" in client.post("/admin/courses/draft/", ASKED).text
    revising.cancel(first.pk)
    begun(teacher)
    with pytest.raises(Refused):
        starting.resume(Drafting.objects.get(pk=first.pk))


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"skill__magma__prerequisites": ["lava"]}, "need each other"),
        ({"skill__magma__criticality": "contextual"}, "at least one skill critical"),
        ({"revision": 0}, "another window"),
    ],
)
def test_an_unsound_outline_is_not_approved_and_keeps_what_was_typed(client, teacher, change, problem):
    drafting = worked(begun(teacher, unattended=False))
    typed = outline_form(drafting, approve="", skill__lava__title="Flows", **change)
    page = client.post(drafting.get_absolute_url(), typed, follow=True).text
    assert problem in page and 'value="Flows"' in page
    assert worked(drafting).status == "proposed"


def test_skills_are_added_removed_and_put_after_those_they_need(client, teacher):
    drafting = worked(begun(teacher, unattended=False))
    client.post(drafting.get_absolute_url(), outline_form(drafting, remove="magma", adding="Ash"))
    drafting.refresh_from_db()
    typed = outline_form(drafting, approve="", skill__ash__criticality="critical", skill__lava__prerequisites=["ash"])
    client.post(drafting.get_absolute_url(), typed)
    assert [row.activity.title for row in worked(drafting).skills.all()] == ["Ash", "Lava"]


def test_it_outlasts_an_outage_and_a_cancel_and_writes_each_activity_once(client, teacher, monkeypatch):
    def down(*given, **more):
        raise ModelUnavailable("The model is not answering just now.")

    drafting = begun(teacher)
    assert job.advance(drafting.pk) and job.advance(drafting.pk)
    with monkeypatch.context() as patch:
        patch.setattr(writing, "write", down)
        assert worked(drafting).running
    assert "not answering just now. Nothing is lost" in client.get(drafting.get_absolute_url()).text
    assert sweeper._unfinished()[DRAFT] == []
    Drafting.objects.update(not_before=timezone.now() - timedelta(minutes=1))
    assert sweeper._unfinished()[DRAFT] == [drafting.pk]
    revising.cancel(drafting.pk)
    assert worked(drafting).progress == 50
    with pytest.raises(Refused, match="Not every"):
        finishing.publish(drafting.pk, teacher)

    def overtaken(skill, brief, progress):
        monkeypatch.setattr(writing, "write", lambda *given, **more: drafted(skill))
        job.advance(drafting.pk)
        return drafted(skill)

    monkeypatch.setattr(writing, "write", overtaken)
    starting.resume(drafting)
    assert worked(drafting).status == "drafted"
    assert list(Activity.objects.values_list("published", flat=True)) == [None, None]


def test_a_redo_never_replaces_edits_unawares(client, teacher):
    drafting = worked(begun(teacher))
    row = drafting.skills.first()
    address, asked = f"{drafting.get_absolute_url()}{row.pk}/", {"step": "lesson:explanation", "instruction": "Anew."}
    draft = drafts.save(drafts.of(row.activity), row.source.replace("is molten rock.", "is mine."), teacher)
    assert "would undo those changes" in client.post(address, asked).text
    client.post(address, asked | {"over": draft.revision})
    drafts.save(draft, draft.source.replace("mine", "mine again"), teacher)
    worked(drafting)
    page = client.get(address).text
    assert "your edits were kept" in page and "is mine again." in page
    client.post(address, asked | {"over": draft.revision})
    assert worked(drafting).status == "drafted"
    assert "Anew." in drafts.of(row.activity).source


def test_a_failed_redo_says_why_and_an_unforeseen_fault_stops_the_work(client, teacher, monkeypatch):
    drafting = worked(begun(teacher))
    row = drafting.skills.first()
    for error, said in ((writing.NotRedone("It failed its checks."), "It failed its checks."), (KeyError(), "stopped")):
        monkeypatch.setattr(writing, "redo", Mock(side_effect=error))
        revising.redo(row, "lesson:question_1", "Harder")
        assert not worked(drafting).running
        assert said in client.get(f"{drafting.get_absolute_url()}{row.pk}/").text
    revising.cancel(drafting.pk)
    assert finishing.publish(drafting.pk, teacher).published


def test_publishing_is_all_or_nothing_and_brings_the_charts(client, teacher, monkeypatch):
    monkeypatch.setattr(writing, "write", lambda skill, brief, progress: drafted(skill, heat=1200))
    drafting = worked(begun(teacher))
    row = drafting.skills.last()
    chart = re.search(r'<img src="([^"]+)"', client.get(f"{drafting.get_absolute_url()}{row.pk}/").text)[1]
    assert client.get(chart)["Content-Type"] == "image/svg+xml"
    draft = drafts.save(drafts.of(row.activity), "sections: [", teacher)
    assert "cannot be published" in client.get(f"{drafting.get_absolute_url()}{row.pk}/").text
    with pytest.raises(Refused, match="Open “Lava” in the editor"):
        finishing.publish(drafting.pk, teacher)
    assert not Activity.objects.exclude(published=None).exists()
    drafts.save(draft, row.source, teacher)
    course = finishing.publish(drafting.pk, teacher)
    assert [(skill.key, skill.item_count) for skill in course.skills.all()] == [("magma", 1), ("lava", 1)]
    assert f"media/{row.activity.attachments.get().name}" in row.source


@pytest.mark.parametrize(
    ("typed", "approved", "left"), [("Magma · Lava", "Melt · Lava", "Melt"), ("Hot", "Hot", "Hot")]
)
def test_a_description_follows_the_skills_only_if_it_lists_them(client, teacher, typed, approved, left):
    drafting = worked(begun(teacher, unattended=False))
    form = outline_form(drafting, approve="", description=typed, skill__magma__title="Melt")
    client.post(drafting.get_absolute_url(), form)
    assert Course.objects.get().description == approved
    revising.leave_out(worked(drafting).skills.get(key="lava"))
    assert finishing.publish(drafting.pk, teacher).description == left


def test_a_choice_that_is_code_is_reviewed_as_code(client, teacher):
    row = worked(begun(teacher)).skills.first()
    draft = drafts.of(row.activity)
    draft.source = draft.source.replace("Ice:", '"`ice()`":')
    draft.save()
    page = client.get(f"{row.drafting.get_absolute_url()}{row.pk}/").text
    assert "<span hidden>`</span>ice()<span hidden>`</span></code>" in page


def test_leaving_out_and_discarding(teacher):
    drafting = worked(begun(teacher))
    magma, lava = drafting.skills.all()
    with pytest.raises(Refused, match="only critical"):
        revising.leave_out(magma)
    revising.leave_out(lava)
    assert Activity.objects.get() == magma.activity
    revising.discard(drafting.pk)
    assert not Activity.objects.exists() and not Course.objects.exists()
