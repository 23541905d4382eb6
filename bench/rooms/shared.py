"""Many learners in one room."""

import asyncio
import time
import uuid
from collections.abc import AsyncIterator
from functools import partial

from bench.rooms.figures import ROUNDS, Round, p95
from bench.rooms.learner import BenchFailed, Learner
from bench.rooms.stage import Stage

MESSAGES_A_ROUND = 10
ANSWERING = 30
QUIET_SECONDS = 0.1


async def _fan_out(speaker: Learner, learners: list[Learner]) -> list[float]:
    """Milliseconds from sending one chat message until each learner has it."""
    key = str(uuid.uuid4())
    listening = asyncio.gather(*(learner.hears(key) for learner in learners))
    await asyncio.sleep(QUIET_SECONDS)
    sent = time.perf_counter()
    await speaker.send(type="chat", key=key, text=f"Has anyone got an idea about {key}?")
    return [1000 * (heard - sent) for heard in await listening]


def _moved_on(learner: Learner, revision: int) -> bool:
    return learner.run["revision"] > revision


async def _answer_at_once(learners: list[Learner]) -> dict[str, str]:
    """Gives the step that was on its author's screen, for each answer's key."""
    racing, revision = learners[:ANSWERING], learners[0].run["revision"]
    seen = {str(uuid.uuid4()): learner.run["step"] for learner in racing}
    await asyncio.gather(*(learner.send_answer(key) for learner, key in zip(racing, seen, strict=True)))
    await asyncio.gather(*(learner.outcome(key) for learner, key in zip(racing, seen, strict=True)))
    await asyncio.gather(*(each.until(partial(_moved_on, each, revision), "the next question") for each in learners))
    return seen


async def shared(stage: Stage) -> AsyncIterator[Round]:
    """`misgraded` is a total over all the rounds, since a median would hide a fault."""
    async with stage.learners(stage.size) as learners:
        await _fan_out(learners[-1], learners)  # Also reads what arrived while the others were joining.
        for number in range(ROUNDS):
            waits = []
            for turn in range(MESSAGES_A_ROUND):
                waits += await _fan_out(learners[(number * MESSAGES_A_ROUND + turn) % len(learners)], learners)
            yield {"fan_out_p95_ms": p95(waits)}
        seen: dict[str, str] = {}
        for _ in range(ROUNDS):
            if not learners[0].run["ended"]:
                seen |= await _answer_at_once(learners)
    if not (graded := stage.backstage("graded_steps")):
        raise BenchFailed("No answer was graded.")
    yield {"misgraded": sum(step != seen[key] for key, step in graded.items())}
