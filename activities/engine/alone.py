"""Asking one question by itself, for practice or in a probe. The run ends on leaving it."""

from dataclasses import replace
from typing import Literal

from activities.format import templates
from activities.format.conditions import split_key
from activities.format.definitions import Activity, Hint, Step
from activities.format.scores import PASSING_SCORE, asks_for_help, is_non_answer, score_by_name

from .scene import Scene
from .state import State, Text, Turn
from .world import World

TRIES = {"practice": 2, "probe": 1}  # After two failures the mastery rule wants an easier question.
MOST_HINTS = 3
TRY_FIRST = "Have a go first. There are hints once you have tried."
NO_MORE_HINTS = "There are no more hints for this question. Give your best answer."
ANSWER_UNAIDED = "There is no help while you test out. Give your best answer, or stop and practise instead."


def ask_alone(
    activity: Activity, world: World, username: str, key: str, purpose: Literal["practice", "probe"], language: str = ""
) -> Turn:
    before = State(username=username, shuffle_seed=world.random.getrandbits(32), alone=purpose, language=language)
    scene = Scene(activity, before)
    scene.enter(key)
    return scene.finish(before)


def stands_alone(activity: Activity, step: Step) -> bool:
    """Whether it can be asked and marked without anything that earlier steps remember."""
    texts = [step.question or "", step.tokens_for_ai, *(block.text for block in step.content_blocks)]
    conditions = [block.show_if for block in step.content_blocks]
    conditions += [transition.metadata_conditions for transition in step.transitions.values()]
    read = {key for text in texts for key in templates.keys_used(text)}
    read |= {name for condition in conditions for key in condition for name, _suffix in split_key(key)}
    return not (read & activity.written_keys or "metadata" in step.pre_script + step.processing_script)


def worked_solution(activity: Activity, state: State, key: str) -> list[Text]:
    """The solution of a step that this run has asked, if it has one."""
    scene = Scene(activity, replace(state, step=key))
    scene.say("solution", scene.step.solution)
    return [text for text in scene.shown if isinstance(text, Text)]


def worked_example(activity: Activity, key: str, username: str, language: str = "") -> list[Text]:
    """A question together with its solution."""
    scene = Scene(activity, State(step=key, username=username, language=language))
    step = scene.step
    scene.say("example", "\n\n".join([scene.visible(step.content_blocks), step.question or "", "---", step.solution]))
    return [text for text in scene.shown if isinstance(text, Text)]


def tries_left(state: State, attempts_left: int | None) -> int:
    left = TRIES[state.alone] - state.tries
    return left if attempts_left is None else min(left, attempts_left)


def why_refused(state: State, bucket: str) -> str | None:
    """A reply to a request for help is itself a hint, so such a bucket may not be played at all."""
    if state.alone == "probe" and is_non_answer(bucket) and bucket not in ("set_language", "exit"):
        return ANSWER_UNAIDED
    if state.alone and asks_for_help(bucket):
        return TRY_FIRST if not state.tries else NO_MORE_HINTS if state.hints >= MOST_HINTS else None
    return None


def count_try(scene: Scene, bucket: str) -> bool:
    """Once the transition has run. Says whether the question is over, wherever the bucket leads."""
    scene.update(replied=scene.state.replied or bucket != "set_language")
    if is_non_answer(bucket):
        return False
    scene.update(tries=scene.state.tries + 1)
    if scene.state.alone == "probe":
        scene.shown.clear()  # A reply could help with the next question.
    stated = scene.step.transitions[bucket].score
    passed = ((score_by_name(bucket) if stated is None else stated) or 0) >= PASSING_SCORE
    return passed or scene.state.tries >= TRIES[scene.state.alone]


def allow_hint(scene: Scene, bucket: str, hint: Hint | None) -> Hint | None:
    if not scene.state.tries or scene.state.hints >= MOST_HINTS:
        return None
    scene.update(hints=scene.state.hints + bool(hint or asks_for_help(bucket)))
    return hint
