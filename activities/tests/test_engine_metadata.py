"""Metadata operations, temporary values and scripts."""

import base64
from collections import Counter

import pytest

from activities import engine
from activities.engine import memory
from activities.tests.playing import ONWARD, ask, play

PNG = b"\x89PNG\r\n\x1a\nrest"


def after(transition, before=None, text="n+1", **step):
    first = ask({"go": {"metadata_add": before or {}}})
    return play(first, ask({"go": transition}, **step), ONWARD, ONWARD).answer("go").answer("go", text)


def scripted(source, before=None, **transition):
    return after({"run_processing_script": True} | transition, before, processing_script=source)


def test_operations_apply_in_a_fixed_order():
    transition = {
        "metadata_weighted_random": {"w": [{"value": "weighted"}]},
        "metadata_random": {"r": ["drawn"], "w": ["drawn"]},
        "metadata_remove": ["r", "gone", "missing"],
        "metadata_append": {"list": [2, 3], "gone": 1, "said": "the-users-response"},
        "metadata_add": {"list": 1, "n": "n+1", "answer": "the-users-response"},
        "metadata_clear": True,
    }
    expected = {"list": [1, 2, 3], "n": 1, "answer": "n+1", "said": ["n+1"], "r": "drawn", "w": "weighted"}
    assert after(transition, {"n": 5, "old": 1}).metadata == expected


def test_draws():
    transition = {
        "metadata_clear": True,
        "metadata_random": {"heads": True, "tails": True, "die": [1, 2]},
        "metadata_weighted_random": {"w": [{"value": "a", "weight": 9}, {"value": "b"}, {"value": "c", "weight": 0}]},
        "counts_as_attempt": False,
    }
    run = play(ask({"go": transition}))
    draws = [run.answer("go").metadata for _ in range(200)]
    assert {frozenset(draw) - {"die", "w"} for draw in draws} == {frozenset({"heads"}), frozenset({"tails"})}
    assert {draw["die"] for draw in draws} == {1, 2}
    weighted = Counter(draw["w"] for draw in draws)
    assert weighted["c"] == 0 < weighted["b"] < 40


def test_a_temporary_value_is_carried_to_templates_and_models_but_not_conditions_or_scripts():
    first = ask({"go": {"metadata_add": {"k": "old"}, "metadata_tmp_add": {"k": "new", "t": 1}}})
    retry = {"content_blocks": [{"text": "seen", "show_if": {"t": 1}}], "ai_feedback": {"tokens_for_ai": "{{t}}"}}
    second = ask(
        {"incorrect": retry, "correct": {"content_blocks": ["{{k}}"]}},
        question="{{k}}?",
        tokens_for_ai="metadata.t",
        pre_script="metadata['script_saw'] = metadata['k']",
    )
    run = play(
        first,
        {"content_blocks": [{"text": "On the way", "show_if": {"t": 1}}]},
        second,
        ask({"go": {}}, question="{{k}}"),
    )
    assert (run.answer("go").shown, run.metadata) == (["On the way", "new?"], {"k": "old"})
    assert (run.answer("incorrect").shown, run.metadata["script_saw"]) == (["new?"], "old")
    assert run.heard.question.metadata == {"t": 1}
    assert run.feedback[0].request.metadata["k"] == "new"
    assert run.answer("correct").shown == ["new", "old"]


def test_a_stay_carries_nothing():
    run = play(ask({"incorrect": {"metadata_tmp_add": {"t": "!"}}, "off_topic": {}}, question="Q{{t}}"))
    assert [run.answer(bucket).shown for bucket in ("incorrect", "off_topic")] == [["Q!"], ["Q"]]


def test_appending_temporarily_leaves_the_list_as_it_was():
    run = after({"metadata_tmp_append": {"k": "b"}, "content_blocks": ["{{k}}"]}, {"k": ["a"]})
    assert (run.shown[0], run.metadata) == ("a, b", {"k": ["a"]})


def test_a_scripts_edits_and_result():
    source = """
metadata['edited'] = metadata['n'] + metadata['t']
del metadata['old']
script_result = {'metadata': {**metadata, 't': 9, 'n': True}, 'error': 'plain data', 'next_section_and_step': 's:d'}
"""
    transition = {"metadata_add": {"n": 1}, "metadata_tmp_add": {"t": 2}, "next_section_and_step": "s:c"}
    run = scripted(source, {"old": 1}, content_blocks=["{{t}}"], ai_feedback={}, **transition)
    assert (run.metadata, run.state.step, run.shown[0]) == ({"n": True, "edited": 3}, "s:d", "9")
    assert run.metadata["n"] is True
    assert run.feedback[0].request.metadata["processing_script_result"] == {"error": "plain data"}


def test_a_script_runs_only_when_asked():
    assert after({}, processing_script="metadata['ran'] = True").metadata == {}


def test_a_pre_script_runs_before_classifying_and_gives_only_metadata():
    source = "script_result = {'metadata': {'size': len(user_input)}, 'next_section_and_step': 'end', 'x': 1}"
    run = play(ask({"go": {}}, pre_script=source, tokens_for_ai="{{size}}"), ONWARD)
    assert run.metadata == {}
    run.answer("go", "four")
    assert (run.heard.question.instructions, run.metadata, run.state.step) == ("4", {"size": 4}, "s:b")


@pytest.mark.parametrize("standing", [False, True])
def test_a_picture_comes_before_the_blocks_and_never_reaches_a_model(standing):
    result = {"plot_image": base64.b64encode(PNG).decode(), "set_background": standing}
    run = scripted(f"script_result = {result}", content_blocks=["Look"], ai_feedback={})
    assert run.turn.shown[:2] == [engine.Picture(PNG, standing), engine.Text("content", "Look")]
    assert run.feedback[0].request.metadata == {}


def test_a_broken_picture_is_left_out_and_the_author_told():
    run = scripted("script_result = {'plot_image': 'not a picture'}")
    assert [type(item) for item in run.turn.shown] == [engine.Text]
    assert "plot_image" in run.turn.printed


@pytest.mark.parametrize(
    "source",
    [
        "1 / 0",
        "script_result = {'next_section_and_step': 's:nowhere'}",
        "script_result = {'next_section_and_step': ['s:a']}",
        "script_result = {'metadata': 3}",
        f"metadata['big'] = 'x' * {memory.MAX_METADATA_CHARACTERS}",
    ],
)
def test_a_bad_script_fails_the_turn(source):
    with pytest.raises(engine.TurnFailed) as failure:
        scripted(source)
    assert failure.value.detail
