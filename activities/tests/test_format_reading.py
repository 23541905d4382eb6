import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from activities.format import END, MAX_BYTES, read_activity
from activities.tests.test_format_problems import CLEAN, in_step, in_transition, swap

FROG = ("sections", 0, "steps", 0)


def frog(source):
    reading = read_activity(source)
    assert reading.errors == []
    return reading.activity.steps["pond:frog"]


def test_names_are_text_as_written():
    activity = read_activity("""
sections:
  - section_id: 1
    title: 1066
    steps:
      - step_id: 10
        title: 1.50
        content_blocks: [42, yes]
        question: Ready?
        hints:
        buckets: [yes, No, 007, null]
        choices: {1.0: yes, off: No}
        match: {007: [007]}
        random_buckets: {null: {probability: 1}}
        feedback_prompts: [{name: 1, tokens_for_ai: a, buckets_to_respond: [yes]}]
        transitions: {yes: {next_section_and_step: 1:10}, No: {}, 007: {}, null: }
""").activity
    step = activity.steps["1:10"]
    assert (activity.name, step.title, [block.text for block in step.content_blocks]) == ("1066", "1.50", ["42", "yes"])
    assert step.buckets == list(step.transitions) == ["yes", "No", "007", "null"]
    assert step.choices == {"1.0": "yes", "off": "No"}
    assert step.match["007"][0].text == "007"
    assert step.feedback_prompts[0].buckets_to_respond == ["yes"]
    assert step.transitions["yes"].next_section_and_step == "1:10"


def test_metadata_values_keep_their_types_and_dates_stay_text():
    written = '{a: True, b: "true", c: 2024-02-30, d: 12:30, e: 0451, f: [1, -2.5, ~], 7: !!str 8}'
    values = frog(swap("{score: n+1}", written)).transitions["correct"].metadata_add
    expected = {"a": True, "b": "true", "c": "2024-02-30", "d": "12:30", "e": "0451", "f": [1, -2.5, None], "7": "8"}
    assert json.dumps(values) == json.dumps(expected)


def test_short_forms_and_other_spellings_are_folded():
    source = in_transition(
        "metadata_remove: score",
        "run_post_script: true",
        "metadata_tmp_random: {pet: newt, pet: toad, pet: eel, size: 1}",
        "next_section_and_step: [{if: {score: 1}, goto: end}, {elif: {score: 2}, goto: end}, {else: , goto: end}]",
    )
    transition = frog(source).transitions["correct"]
    assert (transition.metadata_remove, transition.run_processing_script) == (["score"], True)
    assert transition.metadata_tmp_random == {"pet": ["newt", "toad", "eel"], "size": 1}
    assert [branch.condition for branch in transition.next_section_and_step] == [{"score": 1}, {"score": 2}, None]


def test_a_merge_yields_to_written_keys_and_earlier_merges():
    source = "a: &a {score: 0.1, misconception: a}\nb: &b {misconception: b, metadata_clear: true}\n"
    source += in_transition("score: 1", "<<: [*a, *b]")
    transition = frog(source).transitions["correct"]
    assert (transition.score, transition.misconception, transition.metadata_clear) == (1, "a", True)
    reading = read_activity(source)
    assert reading.position(*FROG, "transitions", "correct", "misconception").borrowed
    assert not reading.position(*FROG, "transitions", "correct", "score").borrowed


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_positions_cut_out_exactly_the_value(line_end):
    source = swap("title: Frog", 'title: "Frog 🐸 é"  # a comment').replace("{}\n", "{}\n      # next\n")
    reading = read_activity("\ufeff" + source.replace("\n", line_end))

    def written(*path):
        position = reading.position(*FROG, *path)
        return reading.source[position.start : position.end]

    assert written("title") == '"Frog 🐸 é"'
    assert written("buckets", 1) == "incorrect"
    assert written().startswith("step_id: frog") and written().endswith("incorrect: {}")
    question = reading.position(*FROG, "question")
    assert (question.line, question.column) == (7, 19)
    assert reading.source[question.key_start : question.start] == "question: "
    assert reading.position(*FROG, "hints") is None


@pytest.mark.parametrize(
    ("transitions", "extra", "limit"),
    [
        ("{correct: {}, exit: {}}", "", 3),
        ("{correct: {}}", "max_attempts_per_step: unlimited", None),
        ("{exit: {}}", "max_attempts_per_step: 5", 5),
        ("{correctly: {}, exit: {}}", "", None),
        ("{chat: {}, exit: {counts_as_attempt: false}}", "", 3),
        ("{left: {}, right: {next_section_and_step: end}}", "", None),
        ("{left: {}, right: {next_section_and_step: 'pond:bank'}}", "", 3),
        ("{left: {}, storm: {next_section_and_step: end}}", "random_buckets: {storm: {probability: 0.1}}", 3),
        ("{go: {next_section_and_step: [{if: {a: 1}, goto: end}, {else: , goto: 'pond:bank'}]}}", "", 3),
    ],
)
def test_attempt_limit(transitions, extra, limit):
    source = in_step(extra)
    before, after = source[: source.index("buckets: [")], source[source.index("      - step_id: bank") :]
    buckets = list(yaml.safe_load(transitions))
    activity = read_activity(f"{before}buckets: {buckets}\n        transitions: {transitions}\n{after}").activity
    assert activity.attempt_limit(activity.steps["pond:frog"]) == limit


def test_what_the_engine_asks_of_an_activity():
    script = "pre_script: \"metadata['a'] = 1; script_result = {'metadata': {'b': metadata['c']}}\""
    activity = read_activity(in_step(script)).activity
    assert [step.following for step in activity.steps.values()] == ["pond:bank", END]
    assert [step.destinations for step in activity.steps.values()] == [["pond:bank"], [END]]
    assert (activity.written_keys, activity.counted_keys) == ({"score", "a", "b"}, {"score"})


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
MERGE_BOMB = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))
EXCESSES = {
    "larger than 2 MB": "#" * (MAX_BYTES + 1),
    "nested": "sections: " + "[" * 100_000 + "]" * 100_000,
    "levels deep": "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60)),
    "Aliases expand": ALIAS_BOMB,
    "smaller aliases": MERGE_BOMB,
    "too large": f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 50}]",
    "no finished anchor": "sections: &a [*a]",
    "stopped after": f"sections: [{'a, ' * 5000}]",
}


@pytest.mark.parametrize("words", EXCESSES)
def test_excess_is_refused(words):
    assert any(words in error.describe("") for error in read_activity(EXCESSES[words]).errors)


def test_a_flood_of_warnings_is_cut_short_but_refuses_nothing():
    reading = read_activity(CLEAN + "".join(f"key{n}: 1\n" for n in range(1500)))
    assert reading.activity and len(reading.warnings) == 1001


RICH = in_step(
    "hints: [{attempt: 1, text: a}]",
    "match: {correct: [a, {number: 1}, {pattern: a}]}",
    "choices: {A: correct}",
    "random_buckets: {incorrect: {probability: 0.5}}",
    "feedback_prompts: [{name: a, tokens_for_ai: a, buckets_to_respond: [correct]}]",
    "code: {language: c, tests: [{name: a, stdout: a}]}",
    "pre_script: x = 1",
).replace(
    "incorrect: {}",
    "incorrect: {metadata_weighted_random: {a: [{value: 1}]}, ai_feedback: {tokens_for_ai: a},"
    " content_blocks: [{text: a, show_if: {a_between: [1, 2]}}], next_section_and_step: [{if: {a: 1}, goto: end}]}",
)


def assert_sound(source):
    reading = read_activity(source)
    assert (reading.activity is None) == bool(reading.errors)
    for problem in reading.problems:
        assert problem.line >= 1 and problem.column >= 1 and problem.describe("f").isprintable()


def test_any_value_may_be_of_any_type():
    def slots(holder):
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                yield from slots(holder[key])

    data = yaml.safe_load(RICH)
    assert read_activity(RICH).activity
    for holder, key in list(slots(data)):
        original = holder[key]
        for holder[key] in (None, "", "a", -1, True, [], {}, [None], [[]], {"a": None}):
            assert_sound(json.dumps(data))
        holder[key] = original


@given(st.integers(0, len(RICH)), st.integers(0, 30), st.text(" \t\r\n:-[]{}\"'&*!|>#,<a1\\\x85\u2028“", max_size=6))
def test_any_slip_of_the_hand_gives_a_reading(at, length, typed):
    assert_sound(RICH[:at] + typed + RICH[at + length :])
