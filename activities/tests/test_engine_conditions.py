from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from activities.format import conditions, values

METADATA = {"n": 4, "text": "50", "yes": True, "word": "rope", "bag": "rope, old key", "list": ["a", 2], "nil": None}


@pytest.mark.parametrize(
    ("key", "true_for", "false_for"),
    [
        ("n", [4, "4", 4.0], [5, True, None, "four"]),
        ("text", [50, "50"], ["050"]),
        ("yes", [True, "true"], [1, False, "yes"]),
        ("unset", [None], [0, "", False]),
        ("unset_ne", [0, "", False], [None]),
        ("n_ne", [5], ["4"]),
        ("n_gt", [3, "3.5"], [4, "x"]),
        ("text_gte", [50], [51]),
        ("unset_lt", [1], [0]),
        ("unset_lte", [0], [-1]),
        ("word_lt", [], [1]),
        ("yes_gt", [], [0]),
        ("nil_lt", [], [1]),
        ("n_between", [[4, 4], [0, 4]], [[5, 9]]),
        ("unset_between", [[0, 1]], [[1, 2]]),
        ("bag_contains", ["rope", "old key"], ["key", "ro"]),
        ("list_contains", ["a", "2"], ["b"]),
        ("bag_not_contains", ["key"], ["rope"]),
        ("unset_not_contains", ["", "a"], []),
        ("word_matches", ["op", "^r"], ["^op"]),
        ("unset_matches", ["^$"], ["."]),
        ("nil_exists", [True], [False]),
        ("unset_exists", [False], [True]),
        ("n_not_exists", [False], [True]),
        ("unset_not_exists", [True], [False]),
    ],
)
def test_entries(key, true_for, false_for):
    assert [value for value in true_for + false_for if conditions.holds({key: value}, METADATA)] == true_for


def test_every_entry_must_hold():
    assert conditions.holds({}, METADATA)
    assert not conditions.holds({"n": 4, "word": "key"}, METADATA)


def test_a_key_that_only_looks_suffixed_is_read_whole():
    assert conditions.holds({"map_exists": True}, {"map_exists": True})
    assert not conditions.holds({"map_exists": True}, {"map_exists": False})


def test_a_runaway_pattern_gives_up():
    assert not conditions.holds({"k_matches": "^(a|aa)+$"}, {"k": "a" * 200 + "!"})


@pytest.mark.parametrize(
    ("key", "value"), [("k_between", [2, 1]), ("k_between", 3), ("k_matches", "("), ("k_matches", "(a{999}){999}")]
)
def test_faults(key, value):
    assert conditions.fault(key, value)


@pytest.mark.parametrize(
    ("written", "current", "result"),
    [
        ("n+4", None, 4),
        ("n-1", "50", 49),
        ("n+1", "many", 1),
        ("n+1", True, 1),
        ("n+0.5", 1.5, 2),
        ("n+0.2", 0.1, 0.3),
        ("n+random(3, 3)", 1, 4),
        ("n+,rope", None, "rope"),
        ("n+,rope", "rope", "rope,rope"),
        ("n-,rope", "rope,key, rope,ropes", "key,ropes"),
        ("n+,b", ["a"], ["a", "b"]),
        ("n+lots", 1, "n+lots"),
        ("4", 1, "4"),
    ],
)
def test_values(written, current, result):
    got = values.evaluate(written, current, Random(0))
    assert (got, type(got)) == (result, type(result))


def test_random_amounts_include_both_ends():
    random = Random(0)
    assert {values.evaluate("n+random(2,4)", 0, random) for _ in range(60)} == {2, 3, 4}


@given(st.text("0123456789.e+-, n"), st.sampled_from(["n+1", "n-0.5", "n+random(1,2)"]))
def test_arithmetic_on_any_text_gives_a_number(current, written):
    assert isinstance(values.evaluate(written, current, Random(0)), int | float)
