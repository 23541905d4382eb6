import pytest

from activities.engine import decide_by_rule
from activities.tests.playing import ask, play

QUIZ = {"correct": {}, "incorrect": {}, "close": {}}


def decide(answer, **step):
    return decide_by_rule(play(ask(QUIZ, **step)).activity.steps["s:a"], answer)


@pytest.mark.parametrize(
    ("answer", "bucket"),
    [
        ("  new   YORK! ", "correct"),
        ("It is New York", None),
        ("2.6", "correct"),
        ("2.4.", "correct"),
        ("2.61", "close"),
        ("-2.5", None),
        ("1,200", "correct"),
        ("1 1/2", "correct"),
        ("11/2", None),
        ("colour", "incorrect"),
        ("colours", None),
        ("nan", None),
        ("9" * 5000, None),
    ],
)
def test_match(answer, bucket):
    rules = {
        "correct": ["New York", "1 1/2", {"number": 2.5, "tolerance": 0.1}, {"number": 1200}],
        "close": [{"number": 2.5, "tolerance": 1}],
        "incorrect": [{"pattern": "colou?r"}],
    }
    assert decide(answer, match=rules) == bucket


@pytest.mark.parametrize(
    ("answer", "bucket"), [("c#.", "correct"), ("c", "incorrect"), ("Co", "close"), ("CO", "correct"), ("co", None)]
)
def test_choices(answer, bucket):
    assert decide(answer, choices={"C#": "correct", "C": "incorrect", "CO": "correct", "Co": "close"}) == bucket


@pytest.mark.parametrize(
    ("answer", "bucket"),
    [
        ("Paris, France\nRome", "correct"),
        ("rome, paris, france", "correct"),
        ("Rome\r\nRome\r\nParis, France\r\n", "correct"),
        ("Rome", "incorrect"),
        ("Rome, Paris, France, Milan", "incorrect"),
        ("Rome, and the French one", None),
        (",", None),
    ],
)
def test_select_all(answer, bucket):
    choices = {"Paris, France": "correct", "Rome": "correct", "Milan": "incorrect"}
    assert decide(answer, choices=choices, select_all=True) == bucket


def test_a_shuffle_holds_through_a_visit_and_differs_between_runs():
    step = ask(QUIZ, choices=dict.fromkeys("abcdefgh", "incorrect"), shuffle=True)
    run = play(step)
    order = run.prompt.choices
    assert sorted(order) == list("abcdefgh")
    assert run.answer("incorrect").prompt.choices == order != play(step, seed=1).prompt.choices
