from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile

from activities import publishing as activities
from activities.grading import embedding
from mastery import publishing
from mastery.definition import ActivityEntry, Outline
from mastery.sources import retrieving, storing
from mastery.sources.reading import Document, Excerpt, Unreadable, read
from mastery.tests.building import question, small_course
from people.models import User

FILLER = [Excerpt("book", page, f"Chapter {page}", f"Rock {page} lies in layers. " * 28) for page in range(1, 300)]
BASALT = Excerpt("book", 300, "Basalt", "It forms when lava cools quickly.")
BOOK = Document("book", 300, [*FILLER, BASALT])
PAGE = "/admin/course/fractions/sources/"


@pytest.fixture
def teacher(client, db):
    user = User.objects.create(username="teacher", role="teacher")
    client.force_login(user)
    return user


def test_search_finds_other_forms_of_a_word_and_nothing_for_what_is_not_covered():
    assert retrieving.search([BOOK], "How is basalt formed?", 3) == [BASALT]
    for query in "Who were the greatest rock guitarists?", "what is it", "":
        assert retrieving.search([BOOK], query, 3) == []


def test_meaning_decides_where_there_is_a_model_which_sees_few_passages(monkeypatch):
    embedded = []

    def vector(text):
        embedded.append(text)
        return np.array([0, 1] if "music" in text else [1, 0])

    monkeypatch.setattr(embedding, "encoder", lambda: SimpleNamespace(vector=vector))
    assert retrieving.search([BOOK], "rock music", 3) == []
    assert len(embedded) == retrieving.CANDIDATES + 1
    assert retrieving.search([Document("note", 1, [BASALT])], "volcanic stone", 3) == [BASALT]


def test_a_skill_gets_five_pages_whole_and_eight_passages_of_more():
    assert retrieving.for_skill([Document("book", 5, FILLER[:12])], "anything") == FILLER[:12]
    chosen = retrieving.for_skill([BOOK], "basalt and other rocks")
    assert (len(chosen), chosen[-1]) == (8, BASALT)
    assert sum(len(passage.text) for passage in chosen) <= 6000


def test_a_teacher_adds_replaces_and_removes_a_source(client, teacher):
    course = small_course(teacher)
    for data in b"An old draft.", b"Halves are <b>equal</b> parts.":
        page = client.post(PAGE, {"file": SimpleUploadedFile("notes.txt", data)}, follow=True).text
    assert "&lt;b&gt;equal" in page
    assert "damaged" in client.post(PAGE, {"file": SimpleUploadedFile("notes.pdf", b"?")}).text
    assert storing.documents_of(course) == [read("notes.txt", data)]
    assert "notes.txt" in client.get(course.get_absolute_url()).text
    client.post(PAGE + "remove/", {"name": "notes.txt"})
    assert storing.documents_of(course) == []


def test_a_course_holds_only_so_many_sources(teacher, monkeypatch):
    monkeypatch.setattr(storing, "MAX_SOURCES", 1)
    course = publishing.create(Outline(title="Rocks"), teacher)
    storing.add(course, read("a.txt", b"One."))
    with pytest.raises(Unreadable, match="Remove one"):
        storing.add(course, read("b.txt", b"Two."))


def test_teaching_material_has_no_answers(teacher):
    blocks = ["Halves are equal parts.", {"text": "It was yes.", "show_if": {"missed": True}}]
    steps = [
        {"step_id": "tell", "title": "Tell", "content_blocks": blocks},
        question("ask", "s:after"),
        {"step_id": "after", "title": "After", "content_blocks": ["So the answer was yes."]},
    ]
    text = yaml.safe_dump({"title": "Lesson", "sections": [{"section_id": "s", "title": "Halves", "steps": steps}]})
    slug = activities.publish(text, owner=teacher).activity.slug
    course = publishing.create(Outline(title="Fractions", activities=[ActivityEntry(id="a", slug=slug)]), teacher)
    publishing.publish(course, teacher)
    told = Excerpt("Lesson", 0, "Halves", "Halves are equal parts.")
    assert told.cite == "Lesson"
    assert storing.teaching_material(course) == [Document("Lesson", 1, [told])]
