"""Figures beside their targets, as every benchmark prints them."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

ROW = "{:<58} {:>9} {:>8} {:>11} {:>12}  {:<8} {}"
HEADING = ROW.format("figure", "median", "baseline", "must", "goal", "meets", "rounds")


@dataclass(frozen=True)
class Target:
    baseline: float | str  # the Flask OpenCompletion, on two shared cores
    must: float
    goal: float | None = None
    # The fewest learners with which each level counts.
    must_at: int = 0
    goal_at: int = 0

    def reached(self, figure: float, learners: int = 0) -> str:
        """The best level that the figure meets: "goal", "must" or "neither". Or "too few" learners to tell."""
        sign = 1 if self.goal is not None and self.goal > self.must else -1
        if sign * figure < sign * self.must:
            return "neither"
        if self.goal is not None and sign * figure >= sign * self.goal and learners >= self.goal_at:
            return "goal"
        return "must" if learners >= self.must_at else "too few"


@dataclass(frozen=True)
class Figure:
    name: str
    rounds: Sequence[float]
    target: Target | None = None
    learners: int = 0

    @property
    def median(self) -> float | None:
        return round(statistics.median(self.rounds), 3) if self.rounds else None

    @property
    def meets(self) -> str:
        return self.target.reached(self.median, self.learners) if self.target and self.median is not None else ""

    def __str__(self) -> str:
        levels = ["none"] * 3
        if target := self.target:
            levels = [_level(target.baseline), _level(target.must, target.must_at), _level(target.goal, target.goal_at)]
        shown = "none" if self.median is None else f"{self.median:.2f}"
        each = " ".join(f"{value:.2f}" for value in self.rounds) if len(self.rounds) > 1 else ""
        return ROW.format(self.name, shown, *levels, self.meets, each).rstrip()


def _level(value: float | str | None, learners: int = 0) -> str:
    if value is None or isinstance(value, str):
        return value or "none"
    return f"{value:g} at {learners}" if learners else f"{value:g}"


def show(figures: Iterable[Figure]) -> None:
    print(HEADING, flush=True)
    for figure in figures:
        print(figure, flush=True)
