"""What a learner knows across a course, what comes next, and whether they have finished. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mastery.rule import MASTERED, NOT_STARTED, has_faded


class Node(NamedTuple):
    key: str
    critical: bool = False
    prerequisites: Sequence[str] = ()
    state: str = NOT_STARTED
    mistaken: bool = False
    estimate: float = 0.0


def place(state: str, mistaken: bool) -> str:
    if state == MASTERED:
        return "knows"
    if mistaken:
        return "thinks"
    return "unasked" if state == NOT_STARTED else "learning"


def next_skill(nodes: Iterable[Node]) -> tuple[str, str] | None:
    """A skill's key, and why: misconception, critical, unlocks, ready or review. Ties go to the course's order.

    A prerequisite that is not among the nodes (it is archived) holds nothing up. With nothing left to master, the most
    faded skill is offered for review.
    """
    skills = list(nodes)
    left = {node.key: node for node in skills if node.state != MASTERED}
    needed_by: dict[str, list[str]] = defaultdict(list)
    for node in left.values():
        for key in node.prerequisites:
            needed_by[key].append(node.key)
    if ready := [node for node in left.values() if not any(key in left for key in node.prerequisites)]:
        best = max(ready, key=lambda node: (node.critical, node.mistaken, _unlocked(node.key, needed_by)))
        if best.mistaken:
            return best.key, "misconception"
        return best.key, "critical" if best.critical else "unlocks" if best.key in needed_by else "ready"
    if faded := [node for node in skills if has_faded(node.state, node.estimate)]:
        return min(faded, key=lambda node: node.estimate).key, "review"
    return None


def is_complete(critical_mastered: Sequence[bool], required_passed: Sequence[bool]) -> bool:
    """Given one entry for each critical skill that is not archived, and one for each required activity."""
    demands = [*critical_mastered, *required_passed]
    return bool(demands) and all(demands)


def _unlocked(key: str, needed_by: Mapping[str, list[str]]) -> int:
    """How many skills wait for this one, directly or through others."""
    found: set[str] = set()
    queue = [key]
    while queue:
        fresh = set(needed_by.get(queue.pop(), ())) - found
        found |= fresh
        queue += fresh
    return len(found)
