"""Plays simulated learners through the real rule and picker: python -m bench.learners [--learners N] [--seed N]"""

import argparse
import math
from collections.abc import Iterable
from random import Random

from mastery import picking, probe, rule
from mastery.definition import THRESHOLDS

LEVELS = ("understand", "understand", "apply", "apply", "analyse")
ITEMS = [picking.Candidate(f"q{n}", level, has_solution=True) for n, level in enumerate(LEVELS)]
ITEMS += [picking.Candidate(part, probe=part) for part in probe.PARTS]
ATTEMPTS = 3
WITHIN = (3, 5, 10, 20)
MOST_QUESTIONS = 500
# How often a bluff in free text passes depends on the grader, so those two rates are assumptions.
GUESSERS = {"2 choices": 0.5, "4 choices": 0.25, "Free text, 1 bluff in 10 passes": 0.1, "Free text, 1 in 20": 0.05}
SLIPS = (0, 0.05, 0.1, 0.2, 0.3)


def answer(item: str, right: bool, criticality: str, aided: bool = False, part: str = "") -> rule.Evidence:
    threshold, critical = THRESHOLDS[criticality], criticality == "critical"
    return rule.Evidence(
        item, float(right), aided, probe=part, items=len(ITEMS), threshold=threshold, critical=critical
    )


def practise(chance: float, luck: Random, limit: int, remembers: bool = False) -> float:
    """How many questions mastery took, or infinity. One who `remembers` never again misses an item once passed."""
    tally, known = rule.Tally(), set()
    evidence: list[rule.Evidence] = []
    for asked in range(1, limit + 1):
        picked = picking.pick(ITEMS, evidence, tally.standing(), THRESHOLDS["critical"])
        assert picked is not None
        for attempt in range(ATTEMPTS):
            right = picked.item in known or luck.random() < chance
            evidence.append(answer(picked.item, right, "critical", aided=attempt > 0))
            tally.add(evidence[-1])
            if right:
                break
        if right and remembers:
            known.add(picked.item)
        if tally.state == rule.MASTERED:
            return asked
    return math.inf


def passes_probe(chance: float, luck: Random, criticality: str) -> bool:
    tally, part = rule.Tally(), probe.PARTS[0]
    while part:
        tally.add(answer(part, luck.random() < chance, criticality, part=part))
        part = tally.next_probe
    return tally.state == rule.MASTERED


def probe_shares(chance: float, luck: Random, learners: int) -> list[str]:
    return [
        f"{sum(passes_probe(chance, luck, criticality) for _ in range(learners)) / learners:.1%}"
        for criticality in ("critical", "recommended")
    ]


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |")


def heading(*names: str) -> None:
    row([*names, "Probe, critical", "Probe, recommended"])
    print("|" + "---|" * (len(names) + 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=10_000, help="For each figure.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if (learners := options.learners) < 1:
        raise SystemExit("--learners must be 1 or more.")
    luck = Random(options.seed)

    heading("Guesser", *(f"Within {most}" for most in WITHIN))
    guessers = [(name, chance, False) for name, chance in GUESSERS.items()]
    for name, chance, remembers in [*guessers, ("4 choices, remembering right answers", 0.25, True)]:
        took = [practise(chance, luck, max(WITHIN), remembers) for _ in range(learners)]
        shares = [f"{sum(asked <= most for asked in took) / learners:.1%}" for most in WITHIN]
        row([name, *shares, *probe_shares(chance, luck, learners)])
    print()
    heading("Knower's slips", "Mean questions", "Median", "95 in 100 within")
    for slip in SLIPS:
        took = sorted(practise(1 - slip, luck, MOST_QUESTIONS) for _ in range(learners))
        figures = [f"{sum(took) / learners:.1f}", took[learners // 2], took[learners * 95 // 100]]
        row([f"{slip:.0%}", *figures, *probe_shares(1 - slip, luck, learners)])


if __name__ == "__main__":
    main()
