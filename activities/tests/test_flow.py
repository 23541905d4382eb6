from itertools import combinations, pairwise
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from activities.editor.flow.views import words
from activities.flow.graph import Edge, Graph, Node
from activities.flow.layout import CARD, lay_out
from activities.flow.lettering import wrap
from activities.flow.steps import graph_of
from activities.flow.svg import draw
from activities.format import read_activity, read_file

MAZE = """\
sections:
  - section_id: s
    title: Maze
    steps:
      - step_id: fork
        title: Fork
        question: Which way?
        max_attempts_per_step: 2
        buckets: [left, west, right, off_topic]
        transitions:
          left: {next_section_and_step: "s:pit"}
          west: {next_section_and_step: "s:pit"}
          right: {next_section_and_step: "s:out"}
          off_topic: {}
      - {step_id: rest, title: Rest, content_blocks: [Rest], next_section_and_step: "s:fork"}
      - step_id: pit
        title: Pit
        question: Now what?
        max_attempts_per_step: unlimited
        buckets: [shout]
        transitions: {shout: {next_section_and_step: "s:pit"}}
      - {step_id: attic, title: Attic, content_blocks: [Dust]}
      - {step_id: out, title: Out, content_blocks: [Free]}
"""


def graph(reading):
    return graph_of(reading.sketch, reading.places, words())


def marked(drawn, mark):
    return [node.key for node in drawn.nodes if mark in node.marks]


def test_edges_carry_their_buckets():
    assert [edge for edge in graph(read_activity(MAZE)).edges if edge.source == "s:fork"] == [
        Edge("s:fork", "s:pit", ("left", "west")),
        Edge("s:fork", "s:out", ("right",)),
        Edge("s:fork", "s:fork", ("off_topic",)),
        Edge("s:fork", "s:rest", ("out of attempts",), dashed=True),
    ]


def test_faults_are_marked_in_words():
    drawn = graph(read_activity(MAZE))
    assert {node.key: node.caption for node in drawn.nodes} == {
        "s:fork": "▶ Start",
        "s:rest": "Reading",
        "s:pit": "✕ Dead end",
        "s:attic": "⊘ Unreachable",
        "s:out": "■ Ending",
        "end": "■ Ending",
    }


def test_with_no_ending_only_steps_that_nothing_leaves_are_dead_ends():
    drawn = graph(read_activity(MAZE.replace('"s:out"', '"s:rest"')))
    assert marked(drawn, "dead-end") == ["s:pit"]
    assert marked(drawn, "unreachable") == ["s:attic", "s:out", "end"]


def test_a_misspelt_target_is_marked_and_strands_nothing():
    reading = read_activity(MAZE.replace('"s:out"', '"s:outt"'))
    drawn = graph(reading)
    assert (marked(drawn, "broken"), marked(drawn, "unreachable")) == (["s:fork"], ["s:attic"])
    assert reading.places.findings.problems == reading.problems


@given(st.sets(st.integers(0, MAZE.count("\n")), max_size=4), st.sampled_from(["pit", "fork", "", "[]", "end"]))
def test_any_sketch_can_be_drawn(dropped, name):
    lines = [line for index, line in enumerate(MAZE.splitlines()) if index not in dropped]
    reading = read_activity("\n".join(lines).replace("step_id: pit", f"step_id: {name}"))
    if reading.sketch:
        svg = fromstring(draw(lay_out(graph(reading)), "Flow"))
        assert {node.get("data-key") for node in svg.findall("*[@data-key]")} == {*reading.sketch.steps, "end"}


def assert_tidy(layout):
    boxes = [(card.x, card.y, card.x + CARD, card.y + card.height) for card in layout.cards.values()]

    def meet(one, other):
        return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]

    assert not any(meet(*pair) for pair in combinations(boxes, 2))
    for card in layout.cards.values():
        for way in card.exits:
            assert way.lined or way.chip or way.edge.source == way.edge.target
            for (x1, y1), (x2, y2) in pairwise(way.points):
                assert 0 <= x2 <= layout.width and 0 <= y2 <= layout.height
                assert not any(meet((min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)), box) for box in boxes)


@given(st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=40), st.integers(1, 5))
def test_nothing_overlaps_and_no_line_crosses_a_card(links, columns):
    nodes = [Node(str(n), "Title " * n, "ab"[n // 6]) for n in range(12)]
    edges = [Edge(str(one), str(other), ("label",) * other) for one, other in sorted(links)]
    layout = lay_out(Graph(nodes, edges, {"a": "A", "b": "B"}), columns)
    assert_tidy(layout)
    assert sum(len(card.exits) for card in layout.cards.values()) == len(edges)


def test_alternative_sections_stand_side_by_side():
    nodes = [Node(key, key, key) for key in "abcd"]
    edges = [Edge(*pair) for pair in ("ab", "ac", "bd", "cd")]
    layout = lay_out(Graph(nodes, edges, {key: key for key in "abcd"}))
    assert [(card.row, card.column) for card in layout.cards.values()] == [(0, 0), (1, 0), (1, 1), (2, 0)]
    for band, card in zip(layout.bands, layout.cards.values(), strict=True):
        assert band.title == card.node.group and band.left < card.x < band.left + band.width - CARD


def test_real_activities_are_tidy_and_agree_with_the_validator(real_activities):
    for path in real_activities.glob("*.yaml"):
        reading = read_file(path)
        drawn = graph(reading)
        assert_tidy(lay_out(drawn))
        warned = [problem for problem in reading.warnings if "is unreachable" in problem.message]
        assert len(set(marked(drawn, "unreachable")) - {"end"}) == len(warned), path.name


def test_text_stays_text_and_counts_and_links_are_drawn():
    nodes = [Node('a"', "<b>One</b>", href="/one?a&b", count=1200), Node("b", "Two")]
    svg = fromstring(draw(lay_out(Graph(nodes, [Edge('a"', "b", ("<i>",), count=7)], {})), "Flow"))
    assert svg.find("a").get("href") == "/one?a&b"
    assert [text.text for text in svg.find("a").iter("text")] == ["1,200", "<b>One</b>", "7 · <i>"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [("one two", ["one two"]), ("partly_correct", ["partly_", "correct"]), ("光" * 20, ["光" * 5, "光" * 4 + "…"])],
)
def test_wrapping(text, lines):
    assert wrap(text, 6.1, 2) == lines
