from random import Random

from mastery.picking import DIFFICULTY, Candidate, pick
from mastery.probe import PARTS
from mastery.rule import Evidence, fold

POOL = [
    Candidate("probe", "understand", probe="understand", has_solution=True),
    Candidate("hard", "analyse", has_solution=True),
    Candidate("middling"),
    Candidate("other"),
    Candidate("easy", "understand"),
    Candidate("worked", "understand", has_solution=True),
]


def after(*answers, pool=POOL, declared=""):
    evidence = [Evidence(*answer) for answer in answers]
    return pick(pool, evidence, fold(evidence, declared), 0.8).item


def test_the_level_follows_the_estimate():
    assert [after(declared=word) for word in ("", "medium", "high")] == ["easy", "middling", "hard"]
    assert pick([], [], fold([]), 0.8) is None


def test_the_least_recent_item_outside_the_streak_is_asked():
    assert after(("easy", 1)) == "worked"
    assert after(("worked", 1), ("easy", 1), ("hard", 0)) == "worked"


def test_two_failures_bring_an_easier_item_with_a_worked_example():
    assert after(("other", 0), ("middling", 0)) == "worked"
    assert after(("other", 0), ("middling", 0), pool=POOL[:-1]) == "easy"


def test_probe_items_are_kept_until_the_streak_needs_them():
    assert after(pool=POOL[:3]) == "middling"
    assert after(("middling", 1), ("hard", 1), pool=POOL[:3]) == "probe"


def test_a_mastered_skill_can_still_be_reviewed():
    assert after(("other", 1), ("hard", 1), ("middling", 1), pool=POOL[1:4]) == "hard"


def test_whoever_can_answer_enough_items_masters_by_practice():
    luck = Random(3)
    for _ in range(300):
        pool = [
            Candidate(str(n), luck.choice([*DIFFICULTY]), luck.choice(["", "", *PARTS]), luck.random() < 0.5)
            for n in range(luck.randint(1, 9))
        ]
        ordinary = [each for each in pool if not each.probe]
        known = luck.sample(ordinary, 3) if len(ordinary) >= 3 else pool
        evidence = [Evidence(luck.choice(pool).item, 0, items=len(pool)) for _ in range(luck.randint(0, 12))]
        while (standing := fold(evidence)).state != "mastered":
            assert len(evidence) < 150, (pool, known)
            picked = pick(pool, evidence, standing, 0.8)
            assert picked.item not in standing.streak
            evidence.append(Evidence(picked.item, float(picked in known), items=len(pool)))
            if picked not in known and luck.random() < 0.5:
                evidence.append(Evidence(picked.item, 1, aided=True, items=len(pool)))
