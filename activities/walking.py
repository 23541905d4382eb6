"""Plays an activity at random, with forced buckets and no model, to find what breaks and what is never reached."""

import json
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from activities import engine
from activities.format.definitions import Activity

MIN_TURNS = 200
TURNS_PER_STEP = 5
# A script takes thousands of times as long as a turn, so a run gets only so many.
MAX_SCRIPTS = 20
MAX_FAILURES_IN_A_ROW = 4
MADE_UP_ANSWERS = (*"012345678", "yes", "B2", "x + 1", "I am not sure", "<b>*crème* `brûlée`</b> {{username}} $5")


@dataclass
class Walk:
    runs: int = 0
    ended: int = 0
    turns: int = 0
    reached: set[str] = field(default_factory=set)
    warnings: dict[str, str] = field(default_factory=dict)  # the first failed turn of each step
    fault: str | None = None  # the engine's own, which no activity should be able to cause


class Walker:
    def __init__(self, activity: Activity, world: engine.World) -> None:
        self.activity = activity
        self.world = replace(world, run_script=self._run_script)
        self.found = Walk()
        self._real_run_script = world.run_script
        self._tried: Counter[tuple[str, str]] = Counter()
        self._scripts = 0
        self._place = ""

    def walk(self, runs: int) -> Walk:
        for _ in range(runs):
            self.found.runs += 1
            try:
                self._play()
            except Exception as error:
                self.found.fault = f"{self._place}: {type(error).__name__}: {error}"
                break
        return self.found

    def _play(self) -> None:
        activity, world = self.activity, self.world
        self._place, self._scripts, failures = "at the start", 0, 0
        state = self._record(engine.start(activity, world, "Walker"))
        for _ in range(max(MIN_TURNS, TURNS_PER_STEP * len(activity.steps))):
            if state.step is None or self._scripts >= MAX_SCRIPTS or failures >= MAX_FAILURES_IN_A_ROW:
                break
            bucket, answer = self._pick(state.step), world.random.choice(MADE_UP_ANSWERS)
            self._place = f"at {state.step}, answering {answer!r} as {bucket}"
            self.found.turns += 1
            try:
                engine.decide_by_rule(activity.steps[state.step], answer)
                heard = engine.hear(activity, state, answer, "Walker", world)
                state = self._record(engine.apply(activity, heard, bucket, world))
                failures = 0
            except engine.TurnFailed as failure:
                failures += 1
                self.found.warnings.setdefault(state.step or "", f"{self._place}: {failure}")
        self.found.ended += state.step is None

    def _pick(self, step: str) -> str:
        """Usually a bucket that has been tried least, since chance alone seldom gets far into a long activity."""
        buckets = self.activity.steps[step].buckets
        weights = [1 / (1 + self._tried[step, bucket]) ** 2 for bucket in buckets]
        bucket = self.world.random.choices(buckets, weights)[0]
        self._tried[step, bucket] += 1
        return bucket

    def _record(self, turn: engine.Turn) -> engine.State:
        """Check what every front end relies on, and give the state as a room would load it."""
        self.found.reached.update(turn.entered)
        state = engine.State.from_json(json.loads(json.dumps(turn.state.to_json(), allow_nan=False)))
        prompt = engine.prompt(self.activity, state)
        if prompt and not prompt.question.buckets:
            raise RuntimeError("the run waits at a step that takes no answer")
        if prompt and prompt.attempts_left is not None and prompt.attempts_left < 1:
            raise RuntimeError("the run waits at a step with no attempts left")
        return state

    def _run_script(self, source: str, metadata: dict[str, Any], answer: str) -> engine.ScriptOutcome:
        self._scripts += 1
        return self._real_run_script(source, metadata, answer)
