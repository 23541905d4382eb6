import pytest
from hypothesis import given
from hypothesis import strategies as st

from activities.format.definitions import Activity
from mastery.scoring import bucket_score, can_be_passed, run_score

STAY = {"next_section_and_step": "s:q"}


def question(**transitions):
    step = {"step_id": "q", "title": "Q", "question": "?", "buckets": list(transitions), "transitions": transitions}
    return Activity(sections=[{"section_id": "s", "title": "S", "steps": [step]}]).steps["s:q"]


@pytest.mark.parametrize(
    ("bucket", "score"),
    [
        ("correct", 1),
        ("correctly_named", 1),
        ("correct_with_help", 1),
        ("excellent_reasoning", 1),
        ("partial_understanding", 0.5),
        ("partially_correct", 0.5),
        ("close", 0.5),
        ("incorrect", 0),
        ("wrong_unit", 0),
        ("close_the_door", None),
        ("wrongful_arrest", None),
        ("almost_correct", None),
    ],
)
def test_a_name_implies_a_score(bucket, score):
    assert bucket_score(question(**{bucket: {}}), bucket) == score


@pytest.mark.parametrize(("bucket", "score"), [("correct", 0), ("incorrect", 0.7), ("off_topic", 0.1)])
def test_a_stated_score_wins_over_the_name(bucket, score):
    assert bucket_score(question(**{bucket: {"score": score}}), bucket) == score


@pytest.mark.parametrize(
    ("bucket", "transition", "score"),
    [
        ("off_by_one", STAY, 0),
        ("not_understand", {}, 0),
        ("off_by_one", {"next_section_and_step": [{"else": None, "goto": "s:q"}]}, 0),
        ("off_by_one", {}, None),
        ("off_by_one", {"misconception": "Counts from one"}, 0),
        ("off_by_one", {**STAY, "counts_as_attempt": False}, None),
        *[
            (name, STAY, None)
            for name in ["off_topic", "limited_effort", "asking_clarifying_questions", "set_language", "exit"]
        ],
        ("wants_hint", STAY, None),
        ("needs_help", STAY, None),
    ],
)
def test_a_freely_named_bucket_is_wrong_only_if_it_stays_and_counts(bucket, transition, score):
    assert bucket_score(question(correct={}, **{bucket: transition}), bucket) == score


def test_nothing_is_wrong_on_a_step_with_no_right_answer():
    assert bucket_score(question(go_north={}, look_around=STAY), "look_around") is None


def test_the_turn_settles_whether_a_branch_stayed():
    branches = [{"if": {"lives_gt": 0}, "goto": "s:q"}, {"else": None, "goto": "end"}]
    step = question(correct={}, tricked={"next_section_and_step": branches})
    assert [bucket_score(step, "tricked", stayed) for stayed in (True, False, None)] == [0, None, None]


@pytest.mark.parametrize(
    ("transitions", "expected"),
    [
        ({"correct": {}}, True),
        ({"sound_plan": {"score": 0.6}}, True),
        ({"correct": {"score": 0.59}}, False),
        ({"partial_understanding": {}, "incorrect": {}}, False),
    ],
)
def test_a_step_can_be_passed_if_a_bucket_earns_enough(transitions, expected):
    assert can_be_passed(question(**transitions)) is expected


def test_a_run_scores_the_mean_of_first_scores():
    earned = [("a", None), ("a", 0.5), ("a", 1), ("menu", 0.5), ("b", 1), ("b", 0)]
    assert run_score(["a", "b", "unanswered", "a"], earned) == 0.5
    assert run_score([], earned) is None


steps = st.sampled_from("abcd")
earnings = st.lists(st.tuples(steps, st.none() | st.floats(0, 1)))


@given(st.lists(steps, min_size=1), earnings, earnings)
def test_later_answers_never_lower_a_score(visited, earlier, later):
    assert 0 <= run_score(visited, earlier) <= run_score(visited, earlier + later) <= 1
