import json
from random import Random

import pytest

from activities import engine, format
from activities.engine import alone

SOURCE = """
sections:
  - section_id: s
    title: Sums
    steps:
      - step_id: name
        question: Pick a fruit.
        title: Fruit
        buckets: [picked]
        transitions:
          picked: {metadata_add: {fruit: the-users-response}, next_section_and_step: "s:sum"}
      - step_id: sum
        title: Sum
        content_blocks: [Two and two.]
        question: How many?
        solution: Four.
        max_attempts_per_step: unlimited
        buckets: [correct, incorrect, lost, needs_hint, off_topic]
        hints:
          - {attempt: 1, text: One}
          - {attempt: 2, text: Two}
          - {attempt: 3, text: Three}
          - {attempt: 4, text: Four}
        transitions:
          correct: {content_blocks: [Right.], next_section_and_step: "s:later"}
          incorrect: {content_blocks: [Count again.], ai_feedback: {tokens_for_ai: Explain.}}
          lost: {next_section_and_step: "s:later"}
          needs_hint: {content_blocks: [Use your fingers.], counts_as_attempt: false}
          off_topic: {content_blocks: [Back to it.], counts_as_attempt: false}
      - step_id: later
        title: Later
        content_blocks: [Later content.]
      - step_id: leaning
        title: Leaning
        question: How many {{metadata.fruit}}?
        buckets: [correct]
        transitions:
          correct: {next_section_and_step: end}
"""
ACTIVITY = format.read_activity(SOURCE).activity


def play(purpose, buckets):
    world = engine.World(Random(1), None)
    turns = [engine.ask_alone(ACTIVITY, world, "Student", "s:sum", purpose)]
    for bucket in buckets:
        state = engine.State.from_json(json.loads(json.dumps(turns[-1].state.to_json())))
        if state.step:
            turns.append(engine.apply(ACTIVITY, engine.hear(ACTIVITY, state, "words", "Student", world), bucket, world))
    return turns


def said(turn):
    return [getattr(shown, "markdown", "feedback") for shown in turn.shown]


def test_a_question_comes_with_its_blocks_and_the_run_ends_on_leaving_it():
    asked, answered = play("practice", ["correct"])
    assert said(asked) == ["Two and two.", "How many?"]
    assert (said(answered), answered.state.step) == (["Right."], None)


def test_a_bucket_that_leads_away_is_told_from_one_that_stays():
    turn = play("practice", ["lost"])[-1]
    assert turn.entered and not turn.missed and not turn.shown


def test_a_second_failure_ends_even_an_open_question():
    _, first, second = play("practice", ["incorrect", "incorrect"])
    assert said(first) == ["Count again.", "feedback", "One", "How many?"]
    assert engine.prompt(ACTIVITY, first.state).attempts_left == 1
    assert (said(second), second.state.step) == (["Count again.", "feedback"], None)


@pytest.mark.parametrize("bucket", ["correct", "incorrect", "lost"])
def test_a_probe_takes_one_answer_and_says_nothing(bucket):
    _, refused, answered = play("probe", ["needs_hint", bucket])
    assert said(refused) == [alone.ANSWER_UNAIDED, "How many?"]
    assert (answered.shown, answered.state.step) == ([], None)


def test_asking_in_vain_for_a_hint_begins_a_fresh_visit_so_that_it_is_no_aid():
    assert [turn.state.visit for turn in play("practice", ["needs_hint", "incorrect", "needs_hint"])] == [1, 2, 2, 2]


def test_there_are_three_hints_at_most_and_none_before_a_try():
    random, most = Random(7), 0
    for _ in range(200):
        tried, hints = False, 0
        for turn in play("practice", random.choices(["needs_hint", "off_topic", "incorrect"], [5, 1, 1], k=10))[1:]:
            tried = tried or turn.bucket == "incorrect"
            hints += turn.hinted or "Use your fingers." in said(turn)
            assert tried or not hints
        most = max(most, hints)
    assert most == 3


def test_a_question_that_reads_earlier_metadata_does_not_stand_alone():
    assert engine.stands_alone(ACTIVITY, ACTIVITY.steps["s:sum"])
    assert not engine.stands_alone(ACTIVITY, ACTIVITY.steps["s:leaning"])


def test_a_state_stored_without_the_fields_for_asking_alone_plays_on():
    world = engine.World(Random(1), None)
    heard = engine.hear(ACTIVITY, engine.State.from_json({"step": "s:sum", "visit": 2}), "4", "Student", world)
    assert engine.apply(ACTIVITY, heard, "correct", world).state.step == "s:leaning"
