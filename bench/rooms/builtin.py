"""A class on the built-in model, whose speed depends on what is written to it."""

import asyncio
import statistics
from collections.abc import AsyncIterator
from pathlib import Path

import yaml

from bench.rooms.figures import Round, p95
from bench.rooms.learner import BenchFailed, Learner
from bench.rooms.stage import Stage

ROUNDS = 2
READING_SECONDS = 5
OPENINGS = ["", "I think ", "maybe ", "ok so ", "well, ", "I reckon ", "hmm ", "my answer: ", "I'd say ", "so "]
FIGURES = [f"{wait}_{rank}_s" for wait in ("verdict", "first_feedback", "next_question") for rank in ("median", "p95")]


def _natural_answers(activity: str) -> dict[str, list[str]]:
    groups = yaml.safe_load((Path(__file__).parent.parent / "builtin_answers.yaml").read_text("utf-8"))
    found = {
        place.split()[1]: [str(text) for text, bucket in answers.items() if bucket != "set_language"]
        for group in groups.values()
        for place, answers in group.items()
        if place.split()[0] == activity
    }
    if not found:
        raise BenchFailed(f"bench/builtin_answers.yaml has no answers to {activity}.")
    return found


async def builtin_class(stage: Stage) -> AsyncIterator[Round]:
    """Everyone answers the welcome question first, untimed, which also waits for the model to load."""
    answers = _natural_answers(stage.activity.name)

    def words(learner: Learner, number: int) -> str:
        known = answers.get(learner.run["step"], ["I am not sure how to work this one out"])
        return OPENINGS[number // len(known) % len(OPENINGS)] + known[number % len(known)]

    async with stage.learners(stage.size) as learners:
        await asyncio.gather(*(learner.answer(words(learner, 0)) for learner in learners))
        for turn in range(ROUNDS):
            await asyncio.sleep(READING_SECONDS)
            playing = enumerate((each for each in learners if not each.run["ended"]), turn * len(learners))
            timings = await asyncio.gather(*(learner.answer(words(learner, number)) for number, learner in playing))
            figures: Round = {}
            for wait in ("verdict", "first_feedback", "next_question"):
                known = [seconds for timing in timings if (seconds := getattr(timing, wait)) is not None]
                figures[f"{wait}_median_s"] = statistics.median(known) if known else None
                figures[f"{wait}_p95_s"] = p95(known)
            yield figures
