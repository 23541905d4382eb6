"""A short way to write an activity and play it in a test."""

import copy
import json
from random import Random

import yaml

from activities import engine
from activities.format import read_activity


def run_here(source, metadata, answer):
    """Runs a test's own script in this process, as the sandbox would."""
    names = {"metadata": copy.deepcopy(metadata) | {"user_response": answer}, "script_result": None}
    names["user_input"] = answer
    try:
        exec(source, names)
    except Exception as error:
        raise engine.TurnFailed("The script failed.", repr(error)) from error
    return engine.ScriptOutcome(names["metadata"], names["script_result"])


def source_of(*steps, **root):
    """An activity with one section, `s`, whose steps are `a`, `b`, `c` and so on."""
    steps = [{"step_id": name, "title": name} | step for name, step in zip("abcdefgh", steps, strict=False)]
    return yaml.safe_dump(root | {"sections": [{"section_id": "s", "title": "S", "steps": steps}]}, sort_keys=False)


def ask(transitions, **step):
    return {"question": "Q?", "buckets": list(transitions), "transitions": transitions} | step


ONWARD = ask({"go": {}}, question="Next?")


class Run:
    def __init__(self, source, *, seed=0, username="Ada", **world):
        reading = read_activity(source)
        assert reading.activity, reading.errors
        self.activity, self.username = reading.activity, username
        self.world = engine.World(Random(seed), run_here, **world)
        self.keep(engine.start(self.activity, self.world, username))

    def keep(self, turn):
        self.turn = turn
        self.state = engine.State.from_json(json.loads(json.dumps(turn.state.to_json())))
        assert self.state == turn.state
        return self

    def answer(self, bucket, text="an answer", **options):
        before = copy.deepcopy(self.state)
        try:
            self.heard = engine.hear(self.activity, self.state, text, self.username, self.world)
            turn = engine.apply(self.activity, self.heard, bucket, self.world, **options)
        finally:
            assert self.state == before
        return self.keep(turn)

    @property
    def metadata(self):
        return self.state.metadata

    @property
    def shown(self):
        return [item.markdown for item in self.turn.shown if isinstance(item, engine.Text)]

    @property
    def feedback(self):
        return [item for item in self.turn.shown if isinstance(item, engine.Feedback)]

    @property
    def prompt(self):
        return engine.prompt(self.activity, self.state)


def play(*steps, root=None, **options):
    return Run(source_of(*steps, **(root or {})), **options)
