import base64

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from activities import drafts, terminal
from activities.tests.mock_endpoints import logged, outside_mock  # noqa: F401
from bench.mock_model import Reply

LESSON = """\
title: Tides
sections:
  - section_id: s
    title: Tides
    steps:
      - {step_id: hello, title: Hello, content_blocks: [Welcome to the shore.]}
      - step_id: cause
        title: The cause
        question: What causes tides?
        buckets: [correct, incorrect]
        choices: {The Moon: correct, The wind: incorrect}
        hints: [{attempt: 1, text: Look up., counts_as_attempt: true}]
        transitions:
          correct: {metadata_add: {score: n+1}, ai_feedback: {tokens_for_ai: Praise it.}}
          incorrect: {content_blocks: [Not that.]}
      - step_id: count
        title: How many
        question: How many a day?
        buckets: [correct]
        transitions: {correct: {content_blocks: [Two.]}}
"""


@pytest.fixture
def model(outside_mock):  # noqa: F811
    return outside_mock


@pytest.fixture
def draft(teacher):
    return drafts.of(drafts.create(LESSON, teacher))


@pytest.fixture
def ask(client, teacher, draft, model):
    client.force_login(teacher)

    def post(path, slug=draft.activity.slug, **data):
        return client.post(f"/admin/activity/{slug}/edit/try/{path}/", data, "application/json").json()

    return post


def test_a_run_shows_buckets_hints_and_metadata_and_stores_nothing(ask):
    with CaptureQueriesContext(connection) as queries:
        start = ask("start")
        miss = ask("answer", run=start["run"], text="The wind")
        hit = ask("answer", run=miss["run"], text="<b>gravity</b>")
    assert "Welcome to the shore" in start["html"]
    assert (start["prompt"]["attempts_left"], miss["prompt"]["attempts_left"]) == (3, 2)
    assert all(text in miss["html"] for text in ("incorrect", "by a choice or rule", "Not that.", "Look up."))
    assert all(text in hit["html"] for text in ("&lt;b&gt;gravity", "by the model", "Good thinking"))
    assert (hit["metadata"], hit["prompt"]["step"]) == ([["score", "1"]], "s:count")
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_from_any_step_to_the_end_with_a_forced_bucket(ask, model):
    end = ask("answer", run=ask("start", step="s:count")["run"], text="", bucket="correct", model=False)
    assert end["prompt"] is None and "forced" in end["html"]
    assert not model.calls()


def test_it_goes_on_without_the_model_and_says_so(ask, model):
    model.script(*[Reply(status=401)] * 3)
    failed = ask("answer", run=ask("start")["run"], text="gravity")
    assert failed["failed"] and failed["prompt"]["attempts_left"] == 3
    assert "not answering" in failed["outage"] and "MODEL_" not in failed["outage"]
    forced = ask("answer", run=failed["run"], text="gravity", bucket="correct")
    assert forced["prompt"]["step"] == "s:count" and forced["outage"]


def test_what_a_script_printed_and_why_it_failed(ask, draft, teacher):
    script = "        pre_script: print('heard', 6 // int(metadata['user_response']))\n"
    drafts.save(draft, LESSON + script, teacher)
    run = ask("start", step="s:count")["run"]
    assert "heard 3" in ask("answer", run=run, text="2")["html"]
    failed = ask("answer", run=run, text="0")
    assert failed["failed"] and "ZeroDivisionError" in failed["html"]


def test_samples_are_sorted_without_feedback(ask, model):
    assert ">incorrect<" in ask("sample", step="s:cause", text="boats #incorrect")["html"]
    assert "by a choice or rule" in ask("sample", step="s:cause", text="the moon")["html"]
    assert [call.purpose for call in model.calls()] == ["classify"]
    assert "asks no question" in ask("sample", step="s:hello", text="x")["error"]
    assert "10,000" in ask("sample", step="s:cause", text="x" * 10_001)["error"]


def test_a_run_meets_the_draft_as_it_now_is(ask, draft, teacher):
    run = ask("start")["run"]
    drafts.save(draft, LESSON.replace("Not that.", "Think again."), teacher)
    assert "Think again." in ask("answer", run=run, text="The wind")["html"]
    drafts.save(draft, LESSON.replace("step_id: cause", "step_id: why"), teacher)
    assert "no longer in the draft" in ask("answer", run=run, text="The wind")["error"]
    assert "no longer in the draft" in ask("start", step="s:cause")["error"]
    drafts.save(draft, "sections: [", teacher)
    assert "Line 1" in ask("start")["error"]


def test_a_run_belongs_to_its_activity(ask, teacher):
    other = drafts.create(LESSON, teacher)
    assert "Restart" in ask("answer", other.slug, run=ask("start")["run"], text="x")["error"]


@pytest.mark.parametrize("path", ["try/start", "try/answer", "try/sample", "flow"])
def test_a_colleague_sees_nothing(client, colleague, draft, path):
    client.force_login(colleague)
    assert client.post(f"/admin/activity/{draft.activity.slug}/edit/{path}/", {}, "application/json").status_code == 404


@pytest.mark.parametrize("standing", [False, True])
def test_a_script_s_picture_is_posted_or_stands(ask, draft, teacher, standing):
    png = base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()
    script = f"script_result = {{'plot_image': '{png}', 'set_background': {standing}}}"
    source = LESSON.replace("content_blocks: [Two.]", "run_processing_script: true")
    drafts.save(draft, f'{source}        processing_script: "{script}"\n', teacher)
    turn = ask("answer", run=ask("start", step="s:count")["run"], text="2")
    image = f'<img src="data:image/png;base64,{png}"'
    assert (image in (turn["board"] or ""), image in turn["html"]) == (standing, not standing)


def test_a_sample_program_keeps_its_indentation_as_an_answer_does(ask, draft, teacher, monkeypatch):
    tested, correct = [], terminal.Sorted("correct", "tests")
    monkeypatch.setattr("activities.programs.gradable_languages", lambda: ["python"])
    monkeypatch.setattr(terminal, "_tested", lambda step, heard: tested.append(heard.answer) or correct)
    choices = "choices: {The Moon: correct, The wind: incorrect}"
    drafts.save(draft, LESSON.replace(choices, "code: {language: python, tests: [{name: A, stdout: '1'}]}"), teacher)
    ask("sample", step="s:cause", text="\n  print(1) \n", model=False)
    ask("answer", run=ask("start")["run"], text="\n  print(1) \n", model=False)
    assert tested == ["  print(1)"] * 2
