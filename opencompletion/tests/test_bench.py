import pytest
from django.core.management import CommandError, call_command

from bench.__main__ import run
from bench.rooms.learner import BenchFailed
from bench.rooms.scenarios import SCENARIOS
from bench.table import Figure, Target


@pytest.mark.parametrize(
    ("seconds", "learners", "meets"),
    [(4.9, 1000, "goal"), (3, 999, "must"), (3, 499, "too few"), (5, 1000, "neither"), (5, 10, "neither")],
)
def test_a_schools_targets_count_only_with_enough_learners(seconds, learners, meets):
    assert Figure("", [seconds], SCENARIOS["school"].targets["next_question_p95_s"], learners).meets == meets


def test_more_is_better_where_the_goal_is_above_the_must():
    assert [Target(8.8, 40, 88).reached(figure) for figure in (39, 40, 88)] == ["neither", "must", "goal"]


def test_the_benchmarks_go_on_after_one_that_fails(capsys):
    def broken():
        yield Figure("early", [1, 9, 2], Target("none", 3))
        raise BenchFailed("No site.")

    assert run({"broken": broken, "slow": lambda: iter([Figure("late", [7], Target(20, 5, 4))])}) == ["broken"]
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[1:4] == [
        "broken: early 2.00 none 3 none must 1.00 9.00 2.00",
        "broken could not run. BenchFailed: No site.",
        "slow: late 7.00 20 5 4 neither",
    ]
    assert "Musts met: 1. Missed: 1. Goals met: 0." in lines


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["translate", "--learners", "3"], "only for"), (["turn", "--database", "sqlite:///x"], "takes a URL such as")],
)
def test_bad_options_are_explained(arguments, words, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with pytest.raises(CommandError, match=words):
        call_command("bench_rooms", *arguments)
