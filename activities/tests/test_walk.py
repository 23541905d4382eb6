from io import StringIO
from pathlib import Path
from random import Random

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from activities import engine, walking
from activities.format import read_activity, read_file
from activities.tests.playing import ONWARD, ask, run_here, source_of

MARKET = Path(__file__).parent / "activities/market.yaml"


def walk(activity, runs=1, seed=0):
    world = engine.World(Random(seed), run_here, write_feedback=lambda request: "Good.", name_language=str.title)
    return walking.Walker(activity, world).walk(runs)


def command(*arguments):
    out = StringIO()
    call_command("walk_activity", *map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


def test_the_report_is_repeatable():
    report = command(MARKET, "--runs", 5, "--seed", 3)
    assert "2 of 2 steps reached, 5 of 5 runs ended" in report
    assert command(MARKET, "--runs", 5, "--seed", 3) == report


def test_an_invalid_file_fails_but_the_others_are_still_walked(tmp_path):
    out = StringIO()
    with pytest.raises(CommandError, match="missing"):
        call_command("walk_activity", tmp_path / "missing.yaml", MARKET, "--seed", "1", stdout=out)
    assert "runs ended" in out.getvalue()


def test_an_engine_fault_fails_the_command(monkeypatch):
    monkeypatch.setattr(engine, "apply", lambda *arguments: 1 / 0)
    with pytest.raises(CommandError):
        command(MARKET)


def test_a_failing_script_is_a_warning():
    found = walk(read_activity(source_of(ask({"go": {}}, pre_script="1 / 0"), ONWARD)).activity)
    assert (found.fault, found.ended, found.reached, list(found.warnings)) == (None, 0, {"s:a"}, ["s:a"])


def test_an_endless_activity_is_walked_only_so_far():
    found = walk(read_activity(source_of(ask({"go": {"counts_as_attempt": False}}))).activity)
    assert (found.fault, found.turns) == (None, walking.MIN_TURNS)


def test_real_activities_survive(real_activities):
    files = sorted(real_activities.glob("*.yaml"))
    assert files
    assert {file.name: found.fault for file in files if (found := walk(read_file(file).activity)).fault} == {}


keys = st.sampled_from(["k", "n", "language", "activity_completed", "username", "user_response"])
forms = ["n+1", "n-0.5", "n+random(3,1)", "n+,a", "n-,a", "n+", "the-users-response", "the-llms-response", "1e99", ""]
scalars = st.sampled_from([*forms, None, True, 0, 10**30, 1.7e308, "{{k}}", "`"])
values = scalars | st.lists(scalars, min_size=1, max_size=2) | st.dictionaries(keys, scalars, max_size=1)
mappings = st.dictionaries(keys, values, max_size=2)
suffixes = st.sampled_from(["", "_ne", "_gt", "_lte", "_contains", "_not_contains", "_exists"])
conditions = st.dictionaries(st.tuples(keys, suffixes).map("".join), values, max_size=1) | st.sampled_from(
    [{"k_between": [0, 2]}, {"n_matches": "a|1"}, {"attempts_remaining_gt": 1}]
)
texts = st.sampled_from(["{{k}} metadata.n", "`{{n}}`", "```\n{{k}}", "{{attempts_remaining}} {{username}}", "Text"])
blocks = st.lists(texts | st.fixed_dictionaries({"text": texts, "show_if": conditions}), min_size=1, max_size=2)
targets = st.sampled_from(["s:a", "s:b", "s:c", "end"])
weighted = st.dictionaries(keys, st.lists(st.fixed_dictionaries({"value": values}), min_size=1, max_size=2), max_size=1)
transitions = st.fixed_dictionaries(
    {},
    optional={
        **{f"metadata_{tmp}{name}": mappings for tmp in ("", "tmp_") for name in ("add", "append", "random")},
        **{f"metadata_{tmp}weighted_random": weighted for tmp in ("", "tmp_")},
        **dict.fromkeys(["metadata_clear", "counts_as_attempt", "run_processing_script"], st.booleans()),
        "metadata_conditions": conditions,
        "metadata_remove": keys,
        "content_blocks": blocks,
        "ai_feedback": st.fixed_dictionaries({"tokens_for_ai": texts}),
        "next_section_and_step": targets
        | st.fixed_dictionaries({"if": conditions, "goto": targets}).map(lambda b: [b]),
    },
)
scripts = st.sampled_from(
    ["metadata.clear()", "metadata['k'] = [user_input[::-1]]", "script_result = {'metadata': {'n': {'a': 1}}, 'x': 1}"]
)


@st.composite
def questions(draw):
    names = st.sampled_from(["correct", "incorrect", "set_language", "exit", "hint", "storm"])
    chosen = draw(st.dictionaries(names, transitions, min_size=1, max_size=3))
    optional = {
        "content_blocks": blocks,
        "tokens_for_ai": texts,
        "pre_script": scripts,
        "processing_script": scripts,
        "max_attempts_per_step": st.sampled_from([1, 2, "unlimited"]),
        "hints": st.builds(lambda n: [{"attempt": n, "text": "{{k}}"}], st.integers(1, 2)),
        "random_buckets": st.sampled_from(list(chosen)).map(lambda name: {name: {"probability": 0.5}}),
    }
    return ask(chosen, **draw(st.fixed_dictionaries({"question": texts}, optional=optional)))


@settings(max_examples=60)
@given(questions(), questions(), blocks, st.integers(0, 9))
def test_no_valid_file_breaks_the_engine(first, second, closing, seed):
    reading = read_activity(source_of(first, second, {"content_blocks": closing}))
    assert reading.errors == []
    found = walk(reading.activity, seed=seed)
    assert (found.fault, found.warnings) == (None, {})
