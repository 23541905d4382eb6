import difflib
import re

import pytest

from activities import drafts
from activities.editor.form import parts
from activities.editor.form.sheet import Sheet
from activities.format import editing, read_activity, read_file

LESSON = """\
# Kept.
title: Tides
sections:
  - section_id: s
    title: Sea
    steps:
      - step_id: ask
        title: Ask  # also kept
        content_blocks: [One, {text: Two, show_if: {shells: 1}}]
        question: What pulls the sea?
        tokens_for_ai: The Moon.
        buckets: [correct, incorrect]
        choices: {Moon: correct, Wind: incorrect}
        match:
          correct: [moon, {number: 1}]
        hints:
          - {attempt: 1, text: Look up.}
        transitions:
          correct:
            metadata_add: {shells: 1}
          incorrect:
            content_blocks: [No.]
      - step_id: shore
        title: Ashore
        content_blocks: [Done.]
  - section_id: t
    title: Land
    steps:
      - {step_id: home, title: Home, content_blocks: [Bye.]}
      - {step_id: bed, title: Bed, content_blocks: [Sleep.]}
"""


class Form:
    def __init__(self, client, teacher, source):
        self.client, self.activity = client, drafts.create(source, teacher, "Lesson")
        client.force_login(teacher)

    def post(self, what, **sent):
        sent = {"revision": drafts.of(self.activity).revision} | sent
        return self.client.post(f"/admin/activity/{self.activity.slug}/edit/form/{what}/", sent, "application/json")

    def change(self, name, value="", place=(0, 0)):
        return self.post("change", place=place, name=name, value=value).json()

    @property
    def source(self):
        return drafts.of(self.activity).source

    @property
    def steps(self):
        return drafts.read(self.source).activity.steps


@pytest.fixture
def form(client, teacher):
    return Form(client, teacher, LESSON)


def controls(source, place):
    reading = drafts.read(source)
    parts.form(sheet := Sheet(reading, reading.sketch, place))
    return sheet.controls


def beside(reply, name):
    return re.search(rf'id="p-{re.escape(name)}".*?</div>', reply["html"], re.DOTALL)[0]


@pytest.mark.parametrize("place", [(), (0,), (1,), (0, 0), (0, 1), (1, 0)])
def test_every_control_changes_the_text_and_leaves_it_valid(place):
    by_kind = {"number": ["7"], "tick": ["", "on"]}
    for control in controls(LESSON, place).values():
        if control.disabled:
            continue
        typed = ["0.7"] if control.name.endswith(".score") else by_kind.get(control.kind, ["words"])
        for value in [value for value, _ in control.options] or typed:
            source = control.apply(value).source
            errors = [error.message for error in read_activity(source).errors if "cycle" not in error.message]
            assert not errors, (control.name, value)
            assert source.startswith("# Kept.\n")
            if not control.kind or (bool(value) if control.kind == "tick" else value) != control.value:
                assert source != LESSON, (control.name, value)


def test_a_field_changes_only_its_line_and_an_empty_one_is_taken_out(form):
    form.change("title", "Pull")
    assert form.source == LESSON.replace("title: Ask ", "title: Pull ")
    form.change("max_attempts_per_step", " Unlimited")
    assert form.steps["s:ask"].max_attempts_per_step == "unlimited"
    form.change("max_attempts_per_step", "")
    assert form.source == LESSON.replace("title: Ask ", "title: Pull ")


def test_a_rename_is_followed_and_can_be_undone(form):
    form.change("bucket.0.destination", "t:home")
    before = form.source
    assert form.change("step_id", "house", (1, 0))["key"] == "t:house"
    assert form.steps["s:ask"].transitions["correct"].next_section_and_step == "t:house"
    assert drafts.of(form.activity).origins == {"t:house": "t:home"}
    form.post("undo", source=before, renames={"t:house": "t:home"})
    assert form.source == before
    assert "t:house" not in drafts.of(form.activity).origins


def test_new_branches_do_not_run_into_each_other(form):
    form.change("add.fork")
    form.change("bucket.0.destination", "new", (0, 1))
    assert form.change("bucket.1.destination", "new", (0, 1))["place"] == [0, 3]
    assert form.steps["s:fork"].destinations == ["s:text", "s:text_2"]
    assert form.steps["s:text"].destinations == form.steps["s:text_2"].destinations == ["s:shore"]
    assert not drafts.read(form.source).problems


def test_problems_stand_beside_their_fields_in_plain_words(form):
    assert "whole number" in beside(form.change("hint.0.attempt", "0"), "hint.0.attempt")
    assert 'value="-4"' in form.change("max_attempts_per_step", "-4")["html"]
    form.change("bucket.1.rule.add.pattern")
    reply = form.change("bucket.1.rule.0.pattern", "(")
    assert "backslash" in beside(reply, "bucket.1.rule.0.pattern")
    assert "note" not in beside(reply, "question")
    assert ">Fix<" in reply["html"]
    form.change("destination", "end", (0, 1))
    assert "Nothing leads to this step" in form.post("show", key="t:home").json()["html"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hint.0.attempt", "soon"),
        ("hint.0.attempt", ""),
        ("step_id", "shore"),
        ("step_id", "a:b"),
        ("step_id", " "),
        ("bucket.0.name", "Incorrect"),
        ("choice.0", "Wind"),
        ("bucket.0.destination", "no:where"),
        ("pre_script", "x = 1"),
        ("up", ""),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(form, name, value):
    assert form.change(name, value)["refused"]
    assert form.source == LESSON


def test_what_is_not_shown_is_mentioned_and_text_stays_text(form):
    html = form.change("title", "</textarea><script>")["html"]
    assert re.findall("<code>(.*?)</code>", html) == ["show_if", "metadata_add"]
    assert "<script>" not in html
    assert "Default: the next step (Sea / Ashore)" in html
    assert "Default: Ask again" in html


@pytest.mark.parametrize(
    "source", ["", "sections: [", "words", "sections: []", "sections: [{steps: [1, {question: x}]}, 2]"]
)
def test_a_broken_draft_still_has_a_page(client, teacher, source):
    form = Form(client, teacher, source)
    for place in [(), (0,), (0, 0), (0, 1), (9, 9)]:
        assert form.post("show", place=place).json()["html"]


def test_a_stale_change_and_a_stranger_are_turned_away(form, colleague):
    assert form.post("change", revision=99, name="title", value="x").status_code == 409
    form.client.force_login(colleague)
    assert {form.post(what).status_code for what in ("show", "change", "undo")} == {404}


def test_one_field_of_each_real_file_changes_only_its_line(real_activities):
    readings = [read_file(path) for path in sorted(real_activities.glob("*.yaml"))]
    assert readings
    for reading in readings:
        source = controls(reading.source, (0, 0))["title"].apply("A new title").source
        changed = [line[0] for line in difflib.unified_diff(reading.source.split("\n"), source.split("\n"), n=0)]
        assert changed[3:] == ["-", "+"]
        assert editing.value_at(source, ("sections", 0, "steps", 0, "title")) == "A new title"
