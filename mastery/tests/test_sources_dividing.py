"""A long document is divided between skills, and each skill keeps to its own part."""

from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.mock_model import MockModel
from mastery.drafting import outlining
from mastery.drafting.brief import Brief
from mastery.sources import dividing, layout, reading
from mastery.sources.layout import Line
from mastery.sources.reading import Document, Excerpt
from mastery.tests import documents

SUBJECTS = {"Glaciers": 9, "Volcanoes": 12, "Deserts": 10}


def prose(subject):
    return f"{subject} shape the land slowly, and the marks that they leave can be read long afterwards. " * 7


def book():
    chapters = [
        f"# {subject}\n" + "".join(f"## {subject}, lesson {n}\n{prose(subject)}\n" for n in range(sections))
        for subject, sections in SUBJECTS.items()
    ]
    text = "".join([f"# Preface\n{prose('Editors')}\n", *chapters, f"# Installation\n{prose('Installers')}"])
    return reading.read("land.md", text.encode())


def skill(subject):
    return f"Skill: {subject}\nSummary: Describe {subject}."


def chapters_of(passages):
    return {dividing.titles(passage)[0] for passage in passages}


@pytest.fixture
def model(db, settings):
    with MockModel() as model:
        settings.MODELS = model.settings
        yield model


def test_stretches_end_with_chapters_and_leave_out_front_and_back_matter():
    assert [chapters_of(stretch) for stretch in dividing.stretches([book()], 3)] == [{each} for each in SUBJECTS]


def test_a_heading_that_may_be_a_subject_is_kept_in_the_body():
    passages = [Excerpt("a.md", n, "Translations" if n in (0, 10) else "Rotations", "Shapes move.") for n in range(20)]
    assert dividing.teachable(Document("a.md", 20, passages)) == passages[1:]


def test_a_short_document_beside_a_long_one_has_a_stretch():
    note = Document("note.md", 1, [Excerpt("note.md", 1, "", "Rivers meander.")])
    assert dividing.stretches([book(), note], 3)[-1] == note.passages


def test_a_lesson_takes_several_slides():
    slides = [Excerpt("a.pptx", n, f"Slide {n}", "Ice moves. " * 20) for n in range(1, 40)]
    assert 5 < len(dividing.heart(slides, 3000)) < 14


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["", "A", "A › B", "2 C"]), st.integers(1, 150)), min_size=1), st.integers(1, 12)
)
def test_stretches_hold_every_passage_once_and_each_has_a_heart(shape, count):
    passages = [Excerpt("a.md", page, heading, "rock " * words) for page, (heading, words) in enumerate(shape, 1)]
    stretches = dividing.stretches([Document("a.md", len(passages), passages)], count)
    assert (list(chain(*stretches)), len(stretches)) == (passages, min(count, len(passages)))
    assert all(0 < sum(len(each.text) for each in dividing.heart(stretch, 800)) <= 800 for stretch in stretches)


@pytest.mark.parametrize(
    ("replies", "how"),
    [
        ([], "first"),
        ([skill("Glaciers"), skill("Glaciers"), skill("Volcanoes")], "repaired"),
        ([skill("Bananas"), "A poem."], "fallback"),
    ],
)
def test_each_skill_comes_from_its_own_stretch(model, replies, how):
    model.script(*replies)
    plan = outlining.propose([book()], Brief(), 3)
    assert (plan.how, plan.problems()) == (how, [])
    assert [chapters_of(skill.passages) for skill in plan.skills] == [{each} for each in SUBJECTS]
    assert all(subject in skill.title for subject, skill in zip(SUBJECTS, plan.skills, strict=True))
    assert "Deserts" not in model.calls()[0].prompt
    assert any("An earlier lesson has that name" in call.prompt for call in model.calls()) == (how == "repaired")


def test_footnotes_and_their_marks_go_but_powers_stay():
    page = [
        Line("Ice flows downhill under its own weight.2", 10, (("2", 41),)),
        Line("Area is x2", 10, (("2", 10),)),
        Line("2 As Forbes showed.", 8),
    ]
    text = " ".join(paragraph.text for paragraph in layout.paragraphs_of([page]))
    assert text == "Ice flows downhill under its own weight. Area is x2"


def test_a_sentence_is_whole_across_a_page_break():
    first = ["A glacier is a river of ice that creeps down a valley, and as it goes it"]
    second = ["grinds the rock beneath it into a fine flour. Lakes below turn milky."]
    passages = reading.read("ice.pdf", documents.pdf([first, second])).passages
    assert [(each.page, each.text[-17:]) for each in passages] == [(1, "nto a fine flour."), (2, "below turn milky.")]
