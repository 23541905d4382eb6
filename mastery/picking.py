"""Which question to ask next in practice. Pure, and without chance: the same evidence gets the same question."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mastery.rule import STUCK_AFTER, Evidence, Standing, what_to_ask

DIFFICULTY = {"understand": 0, "apply": 1, "analyse": 2}


class Candidate(NamedTuple):
    item: str
    level: str = "apply"
    probe: str = ""
    has_solution: bool = False

    @property
    def difficulty(self) -> int:
        return DIFFICULTY.get(self.level, DIFFICULTY["apply"])


def pick(
    candidates: Sequence[Candidate], evidence: Sequence[Evidence], standing: Standing, threshold: float
) -> Candidate | None:
    """None only if there are no candidates. Ties go to the earlier candidate."""
    if not candidates:
        return None
    asked = {piece.item: turn for turn, piece in enumerate(evidence)}
    misses: Counter[str] = Counter()
    for piece in evidence:
        misses[piece.item] = 0 if piece.passed_unaided else misses[piece.item] + 1
    last = next((each for each in candidates if evidence and each.item == evidence[-1].item), None)
    wanted = DIFFICULTY[what_to_ask(standing.estimate, threshold)]

    def cost(each: Candidate) -> tuple[int, ...]:
        turn = asked.get(each.item, -1)
        # Missed items go to the back and take turns, or one bad question at the wanted level would break every streak.
        if misses[each.item] >= (STUCK_AFTER if standing.ease else 1):
            return 1, turn
        if standing.ease:
            harder = last is not None and each.difficulty > last.difficulty
            return 0, harder, not each.has_solution, each.difficulty, turn
        return 0, abs(each.difficulty - wanted), turn

    return min(_worth_asking(candidates, standing), key=lambda each: (each == last, cost(each)))


def _worth_asking(candidates: Sequence[Candidate], standing: Standing) -> Sequence[Candidate]:
    """Those that can lengthen the streak. The probe's are kept back until no other can."""
    fresh = [each for each in candidates if each.item not in standing.streak]
    return [each for each in fresh if not each.probe] or fresh or candidates
