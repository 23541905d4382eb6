import pytest

from mastery.knowledge import Node, is_complete, next_skill, place


def test_places():
    assert [place("mastered", True), place("needs_review", True)] == ["knows", "thinks"]
    assert [place(state, False) for state in ("not_started", "probing")] == ["unasked", "learning"]


@pytest.mark.parametrize(
    "nodes, expected",
    [
        ([Node("a", mistaken=True), Node("b", critical=True)], ("b", "critical")),
        ([Node("a"), Node("b", mistaken=True), Node("c", True, ["a"])], ("b", "misconception")),
        (
            [Node("a"), Node("b"), Node("c", False, ["a"]), Node("d", False, ["b"]), Node("e", False, ["d"])],
            ("b", "unlocks"),
        ),
        ([Node("a", state="mastered"), Node("b", False, ["a", "archived"]), Node("c")], ("b", "ready")),
        ([Node("a", state="mastered", estimate=0.4), Node("b", state="mastered", estimate=0.3)], ("b", "review")),
        ([Node("a", state="mastered", estimate=0.5)], None),
        ([], None),
    ],
)
def test_what_comes_next(nodes, expected):
    assert next_skill(nodes) == expected


def test_completion_needs_something_to_complete():
    assert is_complete([True], []) and is_complete([], [True])
    assert not any([is_complete([], []), is_complete([True], [False]), is_complete([False], [True])])
