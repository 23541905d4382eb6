"""Everything outside the engine that a turn may need: chance, scripts and a model."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from .requests import FeedbackRequest


class TurnFailed(Exception):
    """The turn did not happen and the run is as it was. `notice` is for players, `detail` for authors."""

    def __init__(self, notice: str, detail: str = "") -> None:
        super().__init__(notice, detail)
        self.notice = notice
        self.detail = detail

    def __str__(self) -> str:
        return self.detail or self.notice


@dataclass(frozen=True)
class ScriptOutcome:
    metadata: dict[str, Any]  # as the script left it
    result: dict[str, Any] | None = None
    printed: str = ""


@dataclass(frozen=True)
class World:
    random: Random
    # Takes the source, the metadata (which it must not change) and the answer. Raises TurnFailed.
    run_script: Callable[[str, dict[str, Any], str], ScriptOutcome]
    # Called only for `the-llms-response`. Never raises; gives "" when there is nothing to say.
    write_feedback: Callable[[FeedbackRequest], str] | None = None
    # Reduces a sentence to the name of a language, or "" if it names none. Never raises.
    name_language: Callable[[str], str] | None = None
