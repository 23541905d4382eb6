import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from activities.engine import TurnFailed
from activities.engine.requests import Question
from activities.format import read_activity
from activities.grading import grade, prompt, warm
from activities.grading.names import named_bucket
from activities.llm.gateway import ModelUnavailable
from bench.mock_model import Reply

pytest_plugins = ["activities.tests.mock_endpoints"]

SOURCE = """
sections:
  - section_id: plants
    title: Plants
    steps:
      - step_id: gas
        title: Gas
        question: Which gas do leaves take in?
        buckets: [correct, incorrect, set_language]
        match: {correct: [CO2]}
        transitions: {correct: {}, incorrect: {}, set_language: {}}
"""
STEP = read_activity(SOURCE).activity.steps["plants:gas"]
QUESTION = Question(
    "plants:gas", "Leaves make sugar.", "Carbon dioxide is right.", STEP.question, list(STEP.buckets), {"pot": 2}, ""
)


@pytest.mark.parametrize(
    ("reply", "bucket"),
    [
        ("correct", "correct"),
        (' **"Off-Topic."**\n', "off_topic"),
        ("off  topic", "off_topic"),
        ("It is not correct.\n**Bucket:** `off topic`\nThanks", "off_topic"),
        ("BUCKET: correct\nBUCKET:\nyes", "yes"),
        ("True", "yes"),
        ("No.", "false"),
        ("C++.", "c++"),
        ("C", "c"),
        ("-1", "-1"),
        ("1.", "1"),
        ("incorrect", None),
        ("not correct", None),
        ("", None),
        ("???", None),
    ],
)
def test_a_reply_is_matched_to_a_name(reply, bucket):
    assert named_bucket(reply, ["correct", "off_topic", "yes", "false", "c++", "c", "-1", "1", "+"]) == bucket


@given(st.lists(st.text("aB_-+1. ", min_size=1).map(str.strip).filter(bool), min_size=1, unique=True))
def test_every_name_finds_its_own_bucket(buckets):
    assert [named_bucket(name, buckets) for name in buckets] == buckets


@given(st.lists(st.sampled_from(["<", "/", " ", ">", "student_answer", "STUDENT_ANSWER", "|", "im_end", "{names}"])))
def test_an_answer_cannot_leave_its_tags(parts):
    text = "".join(parts)
    question = replace(QUESTION, metadata={"said": text})
    sent = prompt.messages(question, text)[1]["content"].lower()
    assert sent.count("<student_answer>") == sent.count("</student_answer>") == 1
    assert "<|im_end|>" not in sent


def test_a_rule_needs_no_model(outside_mock):
    result = grade(STEP, QUESTION, "co2")
    assert (result.bucket, result.stage, outside_mock.calls()) == ("correct", "rule", [])


def test_an_outside_server_is_asked_for_a_name(outside_mock):
    result = grade(STEP, QUESTION, "oxygen #incorrect")
    (call,) = outside_mock.calls("classify")
    assert (result.bucket, result.stage, result.probabilities) == ("incorrect", "model", {})
    assert result.rendered_input == call.prompt and result.prompt_version.startswith("classify-")
    assert call.body["temperature"] == 0
    for part in ("make sugar", "dioxide is right", "Which gas", "pot: 2", "set_language (asks to use another"):
        assert part in call.prompt
    assert call.prompt.endswith("oxygen #incorrect\n</student_answer>")


def test_confidence_comes_from_logprobs(outside_mock):
    outside_mock.script(Reply("correct", top={"correct": math.log(0.8)}))
    assert grade(STEP, QUESTION, "air").probabilities == {"correct": pytest.approx(0.8)}


def test_thinking_is_not_the_verdict(outside_mock):
    outside_mock.script("<think>\nBUCKET: correct\n</think>\nincorrect")
    assert grade(STEP, QUESTION, "air").bucket == "incorrect"


def test_it_asks_twice_and_no_more(outside_mock):
    outside_mock.script("Hmm", "incorrect", "Hmm", "")
    assert grade(STEP, QUESTION, "air").bucket == "incorrect"
    with pytest.raises(TurnFailed):
        grade(STEP, QUESTION, "air")
    assert len(outside_mock.calls()) == 4


@pytest.mark.parametrize("reply", [Reply("correct", finish_reason="length"), Reply("Too long", status=400)])
def test_a_cut_off_or_refused_call_is_never_a_grade(outside_mock, reply):
    outside_mock.respond = lambda call: reply
    with pytest.raises(TurnFailed):
        grade(STEP, QUESTION, "air")


@pytest.mark.parametrize("reply", [Reply(status=502), Reply("API key not valid.", status=400)])
def test_the_answer_waits_while_the_server_is_down_or_set_up_wrongly(outside_mock, reply):
    outside_mock.respond = lambda call: reply
    with pytest.raises(ModelUnavailable):
        grade(STEP, QUESTION, "air")


def test_outside_servers_are_not_warmed(outside_mock):
    warm(QUESTION)
    assert outside_mock.calls() == []
