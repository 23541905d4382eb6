"""Where each skill's card goes. Pure. A skill stands below all that it needs, and lines keep to the gaps."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from activities.flow.lettering import wrap

MARGIN, LINE, MOST_LINES = 14, 18, 3
EM = 16  # more than the type's size, since it is bold
BESIDE_MARK = 54  # where the words begin, in a card wide enough to have its mark beside them
Needs = Mapping[str, Sequence[str]]


class Size(NamedTuple):
    width: int
    columns: int
    gap: int
    drop: int  # between rows


WIDE, NARROW = Size(700, 3, 26, 46), Size(330, 2, 20, 40)


@dataclass(slots=True)
class Card:
    row: int
    x: int
    y: int
    width: int
    height: int
    title: list[str]
    roomy: bool

    @property
    def middle(self) -> int:
        return self.x + self.width // 2


class Line(NamedTuple):
    source: str
    target: str
    points: list[tuple[int, int]]  # The first two are joined by a curve, the next two are straight, and so on in turn.


class Layout(NamedTuple):
    cards: dict[str, Card]
    lines: list[Line]
    width: int
    height: int


def lay_out(titles: Mapping[str, str], prerequisites: Needs, size: Size) -> Layout:
    """`titles` is in the course's order, and `prerequisites` has no cycle."""
    needs, depth = _direct({key: [each for each in prerequisites[key] if each in titles] for key in titles})
    cards: dict[str, Card] = {}
    rows: list[list[Card]] = []
    y = MARGIN
    for level in _levels(list(titles), needs, depth):
        level.sort(key=lambda key: fmean([cards[each].middle for each in needs[key]] or [0]))
        for start in range(0, len(level), size.columns):
            keys = level[start : start + size.columns]
            y += (size.drop if needs[keys[0]] else size.gap) if rows else 0
            rows.append(_row([titles[key] for key in keys], len(rows), y, size))
            cards.update(zip(keys, rows[-1], strict=True))
            y += rows[-1][0].height
    lines = []
    used: Counter[tuple[int, int]] = Counter()
    for key, card in cards.items():
        sources = sorted(needs[key], key=lambda each: cards[each].middle)
        spread = min(22, card.width // (len(sources) + 1))
        for index, source in enumerate(sources):
            door = card.middle + spread * (2 * index + 1 - len(sources)) // 2
            lines.append(Line(source, key, _route(cards[source], card, door, rows, size, used)))
    return Layout(cards, lines, size.width, y + MARGIN)


def _direct(needs: Needs) -> tuple[Needs, dict[str, int]]:
    """Leaves out each prerequisite that another implies, and finds how many stand above each skill."""
    bit = {key: 1 << index for index, key in enumerate(needs)}
    above: dict[str, int] = {}
    direct: dict[str, list[str]] = {}
    depth: dict[str, int] = {}
    for key in TopologicalSorter(needs).static_order():
        implied = 0
        for each in needs[key]:
            implied |= above[each]
        direct[key] = [each for each in dict.fromkeys(needs[key]) if not implied & bit[each]]
        above[key] = implied | sum(bit[each] for each in direct[key])
        depth[key] = 1 + max((depth[each] for each in direct[key]), default=0)
    return direct, depth


def _levels(keys: list[str], needs: Needs, depth: Mapping[str, int]) -> list[list[str]]:
    """Each connected family in turn, from its top down. Neighbours that stand alone share a level."""
    linked = defaultdict(list)
    for key in keys:
        for each in needs[key]:
            linked[key].append(each)
            linked[each].append(key)
    family: dict[str, int] = {}
    for index, key in enumerate(keys):
        waiting = [key]
        while waiting:
            if (member := waiting.pop()) not in family:
                family[member] = index
                waiting += linked[member]
    ordered = sorted(keys, key=lambda key: (family[key], depth[key]))
    return [list(level) for _, level in groupby(ordered, lambda key: linked[key] and (family[key], depth[key]))]


def _row(titles: list[str], row: int, y: int, size: Size) -> list[Card]:
    count = len(titles)
    width = min(260, (size.width - 2 * MARGIN - size.gap * (count - 1)) // count)
    roomy = width > 180
    lines = [wrap(title, (width - (BESIDE_MARK + 4 if roomy else 14)) / EM, MOST_LINES) for title in titles]
    height = LINE * max(1, *map(len, lines)) + (46 if roomy else 66)
    left = (size.width - count * width - size.gap * (count - 1)) // 2
    return [Card(row, left + (width + size.gap) * at, y, width, height, each, roomy) for at, each in enumerate(lines)]


def _route(
    source: Card, target: Card, door: int, rows: list[list[Card]], size: Size, used: Counter[tuple[int, int]]
) -> list[tuple[int, int]]:
    points = [(source.middle, source.y + source.height)]
    for row in rows[source.row + 1 : target.row]:
        first, last = row[0], row[-1]
        aim = (points[-1][0] + door) // 2
        gaps = [min(aim, first.x - MARGIN + 5), max(aim, last.x + last.width + MARGIN - 5)]
        gaps += [(left.x + left.width + right.x) // 2 for left, right in pairwise(row)]
        gap = min(gaps, key=lambda each: abs(each - aim))
        x = gap + (0, 4, -4)[used[first.row, gap] % 3]
        used[first.row, gap] += 1
        points += [(x, first.y), (x, first.y + first.height)]
    return [*points, (door, target.y - 8)]
