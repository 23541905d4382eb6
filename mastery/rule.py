"""The mastery rule: a standing in a skill is a fold over the evidence. Pure: no database, model or clock."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from activities.format.scores import PASSING_SCORE
from mastery import probe

NOT_STARTED, PROBING, LEARNING = "not_started", "probing", "learning"
NEEDS_REVIEW, MASTERED = "needs_review", "mastered"
PRIORS = {"low": 0.25, "medium": 0.55, "high": 0.85}
FULL_STREAK = 3
EASE_AFTER = 2
STUCK_AFTER = 4
CLEARED_AFTER = 2


class Evidence(NamedTuple):
    item: str
    score: float
    aided: bool = False
    at: datetime | None = None
    sure: bool = False
    misconception: str = ""
    probe: str = ""  # Its part, if it was asked in a probe.
    # The skill's terms when the answer was given.
    items: int = 3
    threshold: float = 0.8
    critical: bool = False

    @property
    def passed(self) -> bool:
        return self.score >= PASSING_SCORE

    @property
    def passed_unaided(self) -> bool:
        return self.passed and not self.aided


class Standing(NamedTuple):
    state: str = NOT_STARTED
    estimate: float = 0.0
    streak: tuple[str, ...] = ()  # Its items, oldest first.
    ease: bool = False  # The last two answers failed.
    stuck_on: str = ""  # An item failed four times, until it is passed or the flag is lowered.
    flagged: bool = False  # From that fourth failure until the next unaided pass.
    mistaken: bool = False  # They only think that they know it.
    mastered_at: datetime | None = None
    review_since: datetime | None = None
    next_probe: str = ""  # The part to ask next in an unfinished probe.
    answers: int = 0
    failures: int = 0
    by_probe: bool = False  # The last answer was counted in a probe, and not as practice.

    @property
    def faded(self) -> bool:
        return has_faded(self.state, self.estimate)


def fold(evidence: Iterable[Evidence], declared: str = "") -> Standing:
    tally = Tally(declared)
    for piece in evidence:
        tally.add(piece)
    return tally.standing()


def trace(evidence: Iterable[Evidence], declared: str = "") -> list[Standing]:
    """The standing after each piece."""
    tally = Tally(declared)
    standings = []
    for piece in evidence:
        tally.add(piece)
        standings.append(tally.standing())
    return standings


def level(estimate: float) -> str:
    return "low" if estimate < 0.5 else "medium" if estimate < 0.85 else "high"


def what_to_ask(estimate: float, threshold: float) -> str:
    return "understand" if estimate < 0.5 else "apply" if estimate < threshold else "analyse"


def has_faded(state: str, estimate: float) -> bool:
    return state == MASTERED and estimate < 0.5


def streak_needed(items: int) -> int:
    return max(1, min(FULL_STREAK, items))


class Tally:
    """The fold part-way through: a standing, and the counts that the next answer needs."""

    def __init__(self, declared: str = "") -> None:
        self.declared = declared
        self.state = NOT_STARTED
        self.estimate = PRIORS.get(declared, 0.0)
        self.streak: list[str] = []
        self.answers = self.failures = self.failures_in_a_row = self.passes_owed = 0
        self.failures_on: Counter[str] = Counter()
        self.stuck_on = self.next_probe = ""
        self.flagged = self.by_probe = False
        self.mastered_at: datetime | None = None
        self.review_since: datetime | None = None
        self.probed: list[Evidence] = []

    def standing(self) -> Standing:
        return Standing(
            state=self.state,
            estimate=self.estimate,
            streak=tuple(self.streak),
            ease=self.failures_in_a_row >= EASE_AFTER,
            stuck_on=self.stuck_on,
            flagged=self.flagged,
            mistaken=self.passes_owed > 0,
            mastered_at=self.mastered_at,
            review_since=self.review_since,
            next_probe=self.next_probe,
            answers=self.answers,
            failures=self.failures,
            by_probe=self.by_probe,
        )

    def add(self, piece: Evidence) -> None:
        self._count(piece)
        # An answer that the probe cannot use is practice, and ends a probe that is under way.
        self.by_probe = self._suits_the_probe(piece)
        if self.by_probe:
            self._probe(piece)
        else:
            self._practise(piece)

    def _count(self, piece: Evidence) -> None:
        self.answers += 1
        if piece.passed:
            self.failures_in_a_row = self.failures_on[piece.item] = 0
            if piece.item == self.stuck_on:
                self.stuck_on = ""
        else:
            self.failures += 1
            self.failures_in_a_row += 1
            self.failures_on[piece.item] += 1
        if piece.passed_unaided:
            self.flagged, self.stuck_on = False, ""
            self.passes_owed = max(0, self.passes_owed - 1)
        if piece.misconception or (not piece.passed and (piece.sure or self.declared == "high")):
            self.passes_owed = CLEARED_AFTER

    def _suits_the_probe(self, piece: Evidence) -> bool:
        # The week's wait is checked when a probe is offered, by whoever has the clock.
        return (
            piece.probe in probe.PARTS
            and not piece.aided
            and self.state in (NOT_STARTED, NEEDS_REVIEW, PROBING)
            and not any(piece.probe == given.probe or piece.item == given.item for given in self.probed)
        )

    def _probe(self, piece: Evidence) -> None:
        self.probed.append(piece)
        verdict = probe.judge({given.probe: given.score for given in self.probed}, piece.threshold, piece.critical)
        if verdict.mastered:
            self.estimate = max(self.estimate, verdict.score)
            self._become(MASTERED, piece)
        else:
            self._become(PROBING if verdict.next_part else LEARNING, piece)
        self.next_probe = verdict.next_part

    def _practise(self, piece: Evidence) -> None:
        if self.state in (NOT_STARTED, PROBING) or piece.passed_unaided:
            self._become(LEARNING, piece)
        # Rounded, or an estimate that is exactly on a bar could fall a hair short of it.
        moved = round(0.6 * self.estimate + 0.4 * piece.score, 12)
        self.estimate = moved if piece.passed else min(moved, self.estimate)
        if not piece.passed:
            self.streak.clear()
        elif not piece.aided and piece.item not in self.streak:
            self.streak.append(piece.item)
        if len(self.streak) >= streak_needed(piece.items):
            self.estimate = max(self.estimate, piece.threshold)
            self._become(MASTERED, piece)
        if self.failures_on[piece.item] >= STUCK_AFTER:
            self.flagged, self.stuck_on = True, piece.item
            self._become(NEEDS_REVIEW, piece)

    def _become(self, state: str, piece: Evidence) -> None:
        if self.state in (MASTERED, state):
            return
        self.state = state
        self.mastered_at = piece.at if state == MASTERED else None
        self.review_since = piece.at if state == NEEDS_REVIEW else None
        if state != PROBING:
            self.probed, self.next_probe = [], ""
