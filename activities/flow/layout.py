"""Sizes and places. Cards stand on a grid and lines keep to the gaps in it, so no line crosses a card or a label.

A card lists its ways out. One that goes back, or far ahead, names its target in a chip instead of having a line,
unless it is that target's only way in.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise

from activities.flow.graph import Edge, Graph, Node
from activities.flow.grid import arrange
from activities.flow.lettering import wrap

CARD, PAD, LINE, CHIP = 232, 10, 16, 22
TITLE_EMS, LABEL_EMS = 14.6, 17.6
MARGIN, HEADING, GAP, LANE = 24, 36, 30, 8
# A label this short has its chip beside it, which halves the height of a menu.
SHORT_EMS, SHORT_WIDTH = 5.2, 66
NEAR_ROWS = 2
SIDE_DOOR = 26  # how far down a card a line from its neighbour enters


@dataclass
class Exit:
    edge: Edge
    lined: bool
    labels: list[str] = field(default_factory=list)
    chip: str = ""
    indent: int = 0  # of the chip, when it is beside the label
    top: int = 0  # within its card
    height: int = 0
    points: list[tuple[int, int]] = field(default_factory=list)  # one with no line has a route too, for highlighting


@dataclass
class Card:
    node: Node
    row: int
    column: int
    title: list[str]
    exits: list[Exit] = field(default_factory=list)
    x: int = 0
    y: int = 0
    height: int = 0

    def is_left_of(self, other: "Card") -> bool:
        return (self.row, self.column + 1) == (other.row, other.column)

    def is_before(self, other: "Card") -> bool:
        return (self.row, self.column) < (other.row, other.column)


@dataclass(frozen=True)
class Band:
    title: str
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Layout:
    cards: dict[str, Card]
    bands: list[Band]
    width: int
    height: int


def lay_out(graph: Graph, columns: int = 3) -> Layout:
    rows = [
        [Card(node, row, column, wrap(node.title, TITLE_EMS, 2)) for column, node in enumerate(nodes)]
        for row, nodes in enumerate(arrange(graph, columns))
    ]
    cards = {card.node.key: card for row in rows for card in row}
    _list_exits(graph, cards)
    lanes, tracks = _share_gaps(cards)

    x = MARGIN
    lefts = []
    for column in range(max(map(len, rows), default=0)):
        lefts.append(x)
        x += CARD + GAP + LANE * max(lanes[column].values(), default=0)
    y, bands = 0, []
    for group, members in groupby(rows, lambda row: row[0].node.group):
        top = y = y + PAD
        y += 0 if group is None else HEADING - PAD
        for row in members:
            y += GAP - PAD + LANE * max(tracks[row[0].row].values(), default=0)
            for card in row:
                card.x, card.y = lefts[card.column], y
            y += max(card.height for card in row) + PAD
        y += PAD // 2
        # Only a group's single row is ever shared with other groups.
        starts = {card.node.group: card.x - MARGIN + PAD for card in reversed(row) if card.node.group is not None}
        for (key, left), (_, right) in pairwise([*reversed(starts.items()), ("", x + PAD)]):
            bands.append(Band(graph.groups[key], left, top, right - PAD - left, y - top))

    for card in cards.values():
        for way in card.exits:
            if (target := cards[way.edge.target]) is not card:
                lane = lanes[card.column][target.node.key] if way.lined else 0
                track = tracks[target.row].get(target.node.key, 0) if way.lined else 0
                way.points = _route(card, way, target, lane, track)
    return Layout(cards, bands, x + PAD, y + PAD)


def _list_exits(graph: Graph, cards: dict[str, Card]) -> None:
    def near(edge: Edge) -> bool:
        source, target = cards[edge.source], cards[edge.target]
        return source.is_before(target) and target.row - source.row <= NEAR_ROWS

    entered = {edge.target for edge in graph.edges if near(edge)} | {node.key for node in graph.nodes[:1]}
    for edge in graph.edges:
        source, target = cards[edge.source], cards[edge.target]
        way = Exit(edge, near(edge) or (source is not target and edge.target not in entered))
        if way.lined:
            entered.add(edge.target)
        label = ", ".join(edge.labels) if edge.count is None else f"{edge.count:,} · {', '.join(edge.labels)}"
        way.labels = wrap("↻ " * (source is target) + label.removesuffix(" · "), LABEL_EMS, 3)
        if source is not target and not near(edge):
            way.indent = SHORT_WIDTH if label and wrap(label, SHORT_EMS, 1) == [label] else 0
            arrow = "→" if source.is_before(target) else "↩"
            (way.chip,) = wrap(f"{arrow} {target.node.title}", LABEL_EMS - 0.5 - way.indent / 12, 1)
        way.height = LINE * len(way.labels) + CHIP * bool(way.chip and not way.indent)
        way.height += 10 * bool(way.height)
        source.exits.append(way)
    for card in cards.values():
        card.exits.sort(key=lambda way: (way.edge.target == way.edge.source, not way.lined))
        head = PAD + LINE * (1 + len(card.title)) + PAD
        *tops, card.height = accumulate((way.height for way in card.exits), initial=head)
        for way, top in zip(card.exits, tops, strict=True):
            way.top = top


Gaps = Mapping[int, dict[str, int]]


def _share_gaps(cards: dict[str, Card]) -> tuple[Gaps, Gaps]:
    """Each target's lane to the right of a column, and its track above its row. Lines to one target run together."""
    down: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    across: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for card in cards.values():
        for way in card.exits:
            if way.lined:
                target = cards[key := way.edge.target]
                # Even numbers are rows or columns, and odd ones the gaps between them.
                down[card.column][key] += [2 * card.row, 2 * target.row - (not card.is_left_of(target))]
                if not card.is_left_of(target):
                    across[target.row][key] += [2 * card.column + 1, 2 * target.column]
    lanes = defaultdict(dict, {gap: _side_by_side(spans) for gap, spans in down.items()})
    return lanes, defaultdict(dict, {gap: _side_by_side(spans) for gap, spans in across.items()})


def _side_by_side(spans: Mapping[str, list[int]]) -> dict[str, int]:
    """Numbers the spans from 1, so that two which overlap never share a number."""
    numbers: dict[str, int] = {}
    ends: dict[int, int] = {}
    for key in sorted(spans, key=lambda key: (min(spans[key]), -max(spans[key]))):
        first = min(spans[key])
        numbers[key] = next((number for number, end in ends.items() if end < first), len(ends) + 1)
        ends[numbers[key]] = max(spans[key])
    return numbers


def _route(source: Card, way: Exit, target: Card, lane: int, track: int) -> list[tuple[int, int]]:
    x = source.x + CARD
    y = source.y + (way.top + way.height // 2 if way.height else SIDE_DOOR)
    turn = x + 6 + LANE * lane
    if source.is_left_of(target):
        return [(x, y), (turn, y), (turn, target.y + SIDE_DOOR), (target.x, target.y + SIDE_DOOR)]
    above, door = target.y - 12 - LANE * track, target.x + CARD // 2 + (0 if way.lined else 2 * PAD)
    return [(x, y), (turn, y), (turn, above), (door, above), (door, target.y)]
