"""Playing in Spanish, where somebody has done so before."""

from collections.abc import AsyncIterator
from pathlib import Path

from bench.rooms.figures import ROUNDS, Round
from bench.rooms.stage import Stage

RIDDLES = Path(__file__).parent.parent / "riddles.yaml"


async def translate(stage: Stage) -> AsyncIterator[Round]:
    """A round is one turn. The first learner's turns are not timed."""
    async with stage.learners(2) as learners:
        for learner in learners:
            learner.language = "Spanish"
            for _ in range(ROUNDS):
                await learner.get_ready()
                timing = await learner.answer()
                if learner is learners[-1]:
                    yield {"next_question_s": timing.next_question}
