"""Imports a file and plays the result, with no model."""

from html import unescape

import nh3

from activities.engine.rules import decide_by_rule
from activities.format import read_activity
from activities.importers import convert
from activities.rendering import render
from activities.tests.playing import Run
from mastery.scoring import bucket_score


def seen(markdown):
    return " ".join(unescape(nh3.clean(render(markdown), tags=set())).replace("\u2060", "").split())


class Quiz(Run):
    def __init__(self, filename, content):
        converted = convert(filename, content.encode() if isinstance(content, str) else content)
        assert read_activity(converted.source).problems == []
        self.left_out = converted.left_out
        super().__init__(converted.source)

    @property
    def step(self):
        return self.activity.steps[self.state.step]

    def scores(self, *answers):
        """What each would earn, or None where a model would be asked."""
        return [bucket_score(self.step, decide_by_rule(self.step, answer)) for answer in answers]

    def say(self, answer):
        return [seen(text) for text in self.answer(decide_by_rule(self.step, answer), answer).shown]

    def finish(self, *answers):
        for answer in answers:
            assert self.scores(answer) == [1]
            self.say(answer)
        assert self.state.step is None
