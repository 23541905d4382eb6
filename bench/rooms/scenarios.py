"""The scenarios. Each yields its figures once a round; to add one, write that generator and list it in SCENARIOS."""

import asyncio
import itertools
import statistics
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from bench.rooms.builtin import FIGURES, builtin_class
from bench.rooms.code import code
from bench.rooms.faults import faults
from bench.rooms.figures import ROUNDS, Round, p95
from bench.rooms.history import history
from bench.rooms.learner import BenchFailed, Learner
from bench.rooms.school import school
from bench.rooms.shared import shared
from bench.rooms.stage import BUILT_IN, Stage
from bench.rooms.translate import translate
from bench.table import Target

TURNS_A_ROUND = 14
WINDOW_SECONDS = 3


@dataclass(frozen=True)
class Scenario:
    work: str
    speed: str
    play: Callable[[Stage], AsyncIterator[Round]]
    targets: dict[str, Target | None]
    together: bool = False
    learners: int = 0  # The usual number, if --learners may change it.

    async def measure(self, stage: Stage) -> dict[str, list[float]]:
        """Each figure's value in every round that had one."""
        rounds = [figures async for figures in self.play(stage)]
        return {name: [value for each in rounds if (value := each.get(name)) is not None] for name in self.targets}


async def turn(stage: Stage) -> AsyncIterator[Round]:
    async with stage.learners(1) as (learner,):
        for _ in range(ROUNDS):
            waits = []
            for _ in range(TURNS_A_ROUND):
                await learner.get_ready()
                if (seconds := (await learner.answer()).next_question) is not None:
                    waits.append(1000 * seconds)
            yield {"next_question_ms": statistics.median(waits) if waits else None}


async def throughput(stage: Stage) -> AsyncIterator[Round]:
    """Welcome questions, assessments and fresh starts cost time and CPU here, but are not counted as turns."""
    turns = 0

    async def play(learner: Learner) -> None:
        nonlocal turns
        while True:
            await learner.get_ready()
            await learner.answer()
            turns += 1

    async with stage.learners(stage.size) as learners:
        players = [asyncio.create_task(play(learner)) for learner in learners]
        try:
            marks = []
            # The window before the first mark only warms the server up.
            for _ in range(ROUNDS + 1):
                for failed in (await asyncio.wait(players, timeout=WINDOW_SECONDS))[0]:
                    failed.result()
                marks.append((turns, time.perf_counter(), stage.cpu_seconds()))
        finally:
            for player in players:
                player.cancel()
            await asyncio.gather(*players, return_exceptions=True)
    for start, end in itertools.pairwise(marks):
        count, seconds, cpu = (after - before for before, after in zip(start, end, strict=True))
        if not count:
            raise BenchFailed(f"No turn finished in {WINDOW_SECONDS} s.")
        yield {"turns_per_s": count / seconds, "cpu_ms_per_turn": 1000 * cpu / count}


async def whole_class(stage: Stage) -> AsyncIterator[Round]:
    async with stage.learners(stage.size) as learners:
        for _ in range(ROUNDS):
            await asyncio.gather(*(learner.get_ready() for learner in learners))
            timings = await asyncio.gather(*(learner.answer() for learner in learners))
            yield {
                "first_feedback_p95_s": p95(timing.first_feedback for timing in timings),
                "next_question_p95_s": p95(timing.next_question for timing in timings),
            }


SCENARIOS = {
    "turn": Scenario("1 learner", "instant", turn, {"next_question_ms": Target(503, 100, 50)}),
    "throughput": Scenario(
        "learners answering without pause",
        "instant",
        throughput,
        {"turns_per_s": Target(8.8, 40, 88), "cpu_ms_per_turn": Target(81, 25, 15)},
        learners=16,
    ),
    "class": Scenario(
        "a class answering at once",
        "realistic",
        whole_class,
        {"first_feedback_p95_s": Target(2.7, 1.0, 0.6), "next_question_p95_s": Target(13.7, 3.2, 2.7)},
        learners=30,
    ),
    "hall": Scenario(
        "a hall answering at once",
        "realistic",
        whole_class,
        {"next_question_p95_s": Target(24.3, 4.0, 3.0)},
        learners=50,
    ),
    "school": Scenario(
        "everyone answering every 30 s, with 20 dashboards open",
        "realistic",
        school,
        {
            "next_question_p95_s": Target("none", 4.9, 4.9, must_at=500, goal_at=1000),
            "memory_mb": Target("none", 800, 500),
            "dashboard_p95_s": None,
        },
        learners=500,
    ),
    "translate": Scenario(
        "1 learner in Spanish, after another", "realistic", translate, {"next_question_s": Target(5.7, 3.2, 2.7)}
    ),
    "shared": Scenario(
        "everyone in one room",
        "instant",
        shared,
        {"fan_out_p95_ms": Target(39, 39, 20), "misgraded": Target(15, 0, 0)},
        together=True,
        learners=200,
    ),
    "code": Scenario("Chromium running a one-line program", "instant", code, {"output_ms": Target("none", 300)}),
    "history": Scenario("Chromium opening 5,000 messages", "instant", history, {"open_s": Target(66, 1.0, 0.5)}),
    "faults": Scenario(
        "answers arriving while each process is killed",
        "faulty",
        faults,
        dict.fromkeys(["lost", "duplicated", "stuck"], Target("none", 0, 0))
        | dict.fromkeys(["answers", "kills", "longest_wait_s"]),
        learners=30,
    ),
}
BUILT_IN_CLASS = Scenario("a class answering at once", BUILT_IN, builtin_class, dict.fromkeys(FIGURES), learners=30)
