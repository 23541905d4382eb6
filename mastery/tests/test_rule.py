from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from mastery import probe, rule
from mastery.rule import Evidence, fold, trace

START = datetime(2026, 3, 2, tzinfo=UTC)


def given(text, **terms):
    """`A=1 B=1* apply:C=0`, a day apart, for a critical skill of five items."""
    pieces = []
    for day, word in enumerate(text.split()):
        name, score = word.rstrip("*").split("=")
        part, _, item = name.rpartition(":")
        piece = Evidence(item, float(score), word.endswith("*"), START + timedelta(day), probe=part)
        pieces.append(piece._replace(**{"items": 5, "threshold": 0.9, "critical": True} | terms))
    return pieces


@pytest.mark.parametrize(
    "text, estimates, state",
    [
        ("A=1 B=1 C=1", [0.4, 0.64, 0.9], "mastered"),
        ("A=0.85 B=0.85 C=0.85", [0.34, 0.544, 0.9], "mastered"),
        ("A=1 A=1 A=1", [0.4, 0.64, 0.784], "learning"),
        ("A=1 B=1* C=1", [0.4, 0.64, 0.784], "learning"),
        ("A=1 B=1 C=0 D=1", [0.4, 0.64, 0.384, 0.6304], "learning"),
        ("A=0.5", [0], "learning"),
        ("A=0 A=0* A=0* A=0", [0, 0, 0, 0], "needs_review"),
        ("A=1 B=1 C=1 D=0", [0.4, 0.64, 0.9, 0.54], "mastered"),
        ("A=0.6 B=0.6 C=0.6", [0.24, 0.384, 0.9], "mastered"),
        ("A=1 B=1 B=1* A=1 C=1", [0.4, 0.64, 0.784, 0.8704, 0.92224], "mastered"),
    ],
)
def test_worked_cases(text, estimates, state):
    assert [standing.estimate for standing in trace(given(text))] == estimates
    assert fold(given(text)).state == state


def test_a_skill_of_few_items_needs_them_all():
    assert fold(given("A=1", items=1)).state == "mastered"
    assert [each.state for each in trace(given("A=1 A=1 B=1", items=2))] == ["learning", "learning", "mastered"]


def test_two_failures_in_a_row_ease():
    assert [each.ease for each in trace(given("A=0 B=0 C=0 C=1* D=0"))] == [False, True, True, False, False]


def test_the_fourth_failure_flags_until_an_unaided_pass():
    *_, third, fourth, fifth, helped, alone = trace(given("A=0 B=1 A=0 A=0 A=0 A=0 B=1* C=1"))
    assert (third.state, third.flagged) == ("learning", False)
    assert (fourth.state, fourth.flagged, fourth.stuck_on) == ("needs_review", True, "A")
    assert fourth.review_since == fifth.review_since == START + timedelta(4)
    assert (helped.state, helped.flagged) == ("needs_review", True)
    assert (alone.state, alone.flagged, alone.stuck_on, alone.review_since) == ("learning", False, "", None)


@pytest.mark.parametrize("text", ["A=0 A=0 A=0 A=1* A=0", "A=0 B=0 C=0 D=0"])
def test_failures_count_by_item_since_its_last_pass(text):
    assert not fold(given(text)).flagged


def test_a_mastered_skill_fades_and_can_be_flagged():
    standing = fold(given("A=1 B=1 C=1 D=0 D=0 D=0 D=0"))
    assert (standing.state, standing.faded, standing.flagged) == ("mastered", True, True)
    assert (standing.mastered_at, standing.answers, standing.failures) == (START + timedelta(2), 7, 4)


@pytest.mark.parametrize(
    "piece, declared, mistaken",
    [
        (Evidence("A", 0), "medium", False),
        (Evidence("A", 1, sure=True), "high", False),
        (Evidence("A", 0, sure=True), "", True),
        (Evidence("A", 0.7, misconception="Bigger is more"), "", True),
        (Evidence("A", 0.5), "high", True),
    ],
)
def test_only_thinking_that_they_know_is_cleared_by_two_unaided_passes(piece, declared, mistaken):
    found = [each.mistaken for each in trace([piece, *given("B=1* B=1 C=1")], declared)]
    assert found == [mistaken, mistaken, mistaken, False]


def test_derived_values_at_their_edges():
    assert [rule.level(m) for m in (0.499, 0.5, 0.849, 0.85)] == ["low", "medium", "medium", "high"]
    assert [rule.what_to_ask(m, 0.8) for m in (0.499, 0.5, 0.799, 0.8)] == ["understand", "apply", "apply", "analyse"]
    assert fold(given("A=0.85"), "high").estimate == 0.85


@pytest.mark.parametrize(
    "scores, threshold, state, estimate, next_part",
    [
        ([0.49], 0.9, "learning", 0.25, ""),
        ([0.5], 0.9, "probing", 0.25, "understand"),
        ([1, 1], 0.8, "mastered", 1, ""),
        ([1, 1], 0.9, "probing", 0.25, "construct"),
        ([0.5, 0.6], 0.8, "learning", 0.25, ""),
        ([0.75, 0.25], 0.8, "probing", 0.25, "construct"),
        ([1, 1, 0.75], 0.9, "mastered", 0.9, ""),
        ([1, 1, 0.74], 0.9, "learning", 0.25, ""),
        ([1, 0, 1], 0.8, "mastered", 0.85, ""),
        ([1, 0, 1], 0.9, "learning", 0.25, ""),
        ([0.7, 0.7, 0.7], 0.7, "mastered", 0.7, ""),
    ],
)
def test_the_probe(scores, threshold, state, estimate, next_part):
    text = " ".join(f"{part}:{part}={score}" for part, score in zip(probe.PARTS, scores, strict=False))
    standing = fold(given(text, threshold=threshold, critical=threshold == 0.9), "low")
    assert (standing.state, standing.estimate, standing.next_probe, standing.streak) == (state, estimate, next_part, ())


@pytest.mark.parametrize(
    "text, state, next_part",
    [
        ("apply:P=1 A=0", "learning", ""),
        ("apply:P=1 understand:Q=1* construct:R=1", "learning", ""),
        ("apply:P=1 understand:P=1 construct:P=1", "learning", ""),
        ("apply:P=0 apply:P=1 understand:Q=1", "learning", ""),
        ("apply:P=0 understand:Q=1 construct:R=1", "learning", ""),
        ("A=0 apply:P=1 understand:Q=1", "learning", ""),
        ("understand:Q=1 construct:R=1", "probing", "apply"),
        ("understand:Q=1 construct:R=1 apply:P=1", "mastered", ""),
        ("apply:P=0 A=0 A=0 A=0 A=0 apply:P=1 understand:Q=1 construct:R=1", "mastered", ""),
    ],
)
def test_a_probe_that_is_interrupted_aided_corrected_or_retaken(text, state, next_part):
    standing = fold(given(text))
    assert (standing.state, standing.next_probe) == (state, next_part)


def test_who_may_begin_a_probe():
    week = START + timedelta(7)
    assert probe.may_begin("not_started", None, START) and probe.may_begin("needs_review", START, week)
    assert not probe.may_begin("needs_review", START, week - timedelta(seconds=1))
    assert not any(probe.may_begin(state, START, week) for state in ("probing", "learning", "mastered"))


def histories():
    luck = Random(7)
    for _ in range(300):
        terms = {"items": luck.randint(2, 5), "threshold": luck.choice([0, 0.7, 0.9]), "critical": luck.random() < 0.5}
        yield (
            [
                Evidence(
                    luck.choice("ABCDE"[: terms["items"]]),
                    luck.choice([0, 0.5, 0.6, 1, 1, luck.random()]),
                    aided=luck.random() < 0.2,
                    at=START + timedelta(day),
                    probe=luck.choice(["", "", *probe.PARTS]),
                    **terms,
                )
                for day in range(luck.randint(1, 30))
            ],
            luck.choice(["", *rule.PRIORS]),
        )


def test_neither_one_item_nor_help_masters_a_skill_of_several():
    for evidence, declared in histories():
        assert fold([piece._replace(item="A") for piece in evidence], declared).state != "mastered"
        helped = [piece._replace(aided=piece.item != "A") for piece in evidence]
        assert fold(helped, declared).state != "mastered"


def test_a_prior_never_changes_a_state():
    for declared, prior in {"low": 0.25, "medium": 0.55, "high": 0.85, "": 0}.items():
        assert fold([], declared)[:2] == ("not_started", prior)
    for evidence, declared in histories():
        assert [each.state for each in trace(evidence, declared)] == [each.state for each in trace(evidence)]


def test_mastered_stays_and_practice_failures_never_raise_the_estimate():
    seen = set()
    for evidence, declared in histories():
        standings = [fold([], declared), *trace(evidence, declared)]
        assert standings[-1] == fold(evidence, declared)
        for piece, before, after in zip(evidence, standings, standings[1:], strict=False):
            seen.add(after.state)
            assert 0 <= after.estimate <= 1
            assert piece.passed or after.by_probe or after.estimate <= before.estimate
            if before.state == "mastered":
                assert (after.state, after.mastered_at) == ("mastered", before.mastered_at)
    assert seen == {"probing", "learning", "needs_review", "mastered"}
