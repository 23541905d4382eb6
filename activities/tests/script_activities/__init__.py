"""Activities with scripts, and a player who takes them through the real engine and sandbox."""

from pathlib import Path
from random import Random

from activities import engine
from activities.format import read_activity
from activities.scripts import run_script


def source_of(name):
    return Path(__file__).with_name(f"{name}.yaml").read_text()


class Player:
    def __init__(self, source):
        reading = read_activity(source)
        assert not reading.errors
        self.activity = reading.activity
        self.world = engine.World(Random(1), run_script)
        self.turn = engine.start(self.activity, self.world, "Sam")

    @property
    def state(self):
        return self.turn.state

    @property
    def pictures(self):
        return [shown for shown in self.turn.shown if isinstance(shown, engine.Picture)]

    def say(self, answer, bucket=None):
        """Gives the text shown in reply. `bucket` stands in for a model; without it, a rule must decide."""
        heard = engine.hear(self.activity, self.state, answer, "Sam", self.world)
        bucket = bucket or engine.decide_by_rule(self.activity.steps[self.state.step], answer)
        assert bucket, f"no rule decides {answer!r}"
        self.turn = engine.apply(self.activity, heard, bucket, self.world)
        return "\n\n".join(shown.markdown for shown in self.turn.shown if isinstance(shown, engine.Text))
