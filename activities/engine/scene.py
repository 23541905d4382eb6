"""One turn in progress: the run as it is being changed, and what players will be shown."""

import hashlib
from collections import ChainMap
from dataclasses import replace
from typing import Any

from activities.format import templates
from activities.format.conditions import holds
from activities.format.definitions import END, Activity, Block, Step
from activities.format.values import UNLIMITED

from .memory import Memory
from .state import STAND_IN_NAME, Feedback, Picture, State, Text, TextKind, Turn

_STEADY = {"username": "", "current_attempt": 1, "attempts_remaining": 1}


class Scene:
    def __init__(self, activity: Activity, state: State) -> None:
        self.activity = activity
        self.state = state
        self.memory = Memory(state)
        self.shown: list[Text | Picture | Feedback] = []
        self.entered: list[str] = []
        self.printed = ""
        self.counting = False  # the answer being handled is about to use an attempt

    @property
    def step(self) -> Step:
        if self.state.step is None:
            raise ValueError("The run has ended.")
        return self.activity.steps[self.state.step]

    def update(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def holds(self, condition: dict[str, Any] | None) -> bool:
        return not condition or holds(condition, ChainMap(self.memory.values, self._built_in()))

    def render(self, text: str) -> str:
        """Markdown for players."""
        return templates.for_players(text, self._names())

    def quote(self, text: str) -> str:
        """What players were shown, for a model to read."""
        return templates.for_players(text, self._names(username=STAND_IN_NAME), escape=False)

    def instruct(self, text: str) -> str:
        return templates.for_model(text, self._names())

    def visible(self, blocks: list[Block]) -> str:
        # Joined before rendering, since a code fence may open in one block and close in another.
        return "\n\n".join(block.text for block in blocks if self.holds(block.show_if))

    def say(self, kind: TextKind, template: str) -> None:
        text = Text(kind, self.render(template), self.state.language)
        if "username" in template:
            unnamed = templates.for_players(template, self._names(username=STAND_IN_NAME))
            text = replace(text, unnamed=unnamed, name=self.render("{{username}}"))
        if text.markdown.strip():
            self.shown.append(text)

    def enter(self, target: str) -> None:
        """Leave for a target, going on through content steps to the next question or the end."""
        self.memory.carried = {}
        if self.state.alone and self.state.visit and target != END:
            self.entered.append(END)
            target = END
        while target != END:
            self.update(step=target, visit=self.state.visit + 1, attempts=0, misses=0, blocks_shown="")
            self.entered.append(target)
            step = self.step
            if step.question is not None:
                self.memory.carried = self.memory.temporary
                self.ask()
                return
            self.say("content", self.visible(step.content_blocks))
            target = step.next_section_and_step or step.following
        self.update(step=None, attempts=0, misses=0)

    def ask(self) -> None:
        """Ask the question, after the step's blocks if players have not seen them as they now are."""
        blocks, question = self.visible(self.step.content_blocks), self.step.question or ""
        blocks_shown = _digest(self.state.language, self.render(blocks))
        if blocks_shown != self.state.blocks_shown:
            self.say("content", blocks)
        self.say("question", question)
        self.update(blocks_shown=blocks_shown, asked=self._gist())

    def settled(self) -> State:
        """The state with temporary values dropped."""
        return replace(self.state, **self.memory.kept())

    def finish(self, before: State, **outcome: Any) -> Turn:
        state = self.settled()
        new_question = (state.step, state.visit, state.asked) != (before.step, before.visit, before.asked)
        return Turn(state, self.shown, entered=self.entered, new_question=new_question, printed=self.printed, **outcome)

    def _gist(self) -> str:
        """A digest of what is being asked, which neither the attempt counters nor who answered can change."""
        names = self._names(**_STEADY)
        lookup = ChainMap(self.memory.values, dict(names.built_in))
        texts = [block.text for block in self.step.content_blocks if holds(block.show_if, lookup)]
        return _digest(templates.for_players("\n\n".join([*texts, self.step.question or ""]), names))

    def _built_in(self) -> dict[str, Any]:
        step, attempts = self.step, self.state.attempts
        limit = step.max_attempts_per_step or self.activity.default_max_attempts_per_step
        maximum = UNLIMITED if limit == "unlimited" else limit
        return {
            "username": self.state.username,
            "current_section": step.section_id,
            "current_step": step.step_id,
            "max_attempts": maximum,
            "current_attempt": attempts + 1,
            "attempts_remaining": max(0, maximum - attempts - self.counting),
        }

    def _names(self, **overrides: Any) -> templates.Names:
        activity, memory = self.activity, self.memory
        built_in = self._built_in() | overrides
        return templates.Names(memory.readable, built_in, activity.written_keys, activity.counted_keys, memory.typed)


def _digest(*texts: str) -> str:
    return hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=8).hexdigest()
