"""Applies what an activity's scripts return."""

import base64
from typing import Any

from activities.format.definitions import END

from .authorship import mark_derived
from .memory import differs
from .scene import Scene
from .state import Picture
from .world import TurnFailed, World

RESULT_KEY = "processing_script_result"
ANSWER_KEY = "user_response"
_RESERVED = ("metadata", "next_section_and_step", "plot_image", "set_background")
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def run_pre_script(scene: Scene, world: World, answer: str) -> None:
    before = dict(scene.memory.values)
    _run(scene, world, scene.step.pre_script, answer)
    mark_derived(scene.memory, before, scene.step.pre_script, answer)


def run_processing_script(scene: Scene, world: World, answer: str) -> str | None:
    """Gives the target that the script chose, if any."""
    before, source = dict(scene.memory.values), scene.step.processing_script
    result = _run(scene, world, source, answer)
    if data := {key: value for key, value in result.items() if key not in _RESERVED}:
        scene.memory.set(RESULT_KEY, data, temporary=True)
    mark_derived(scene.memory, before, source, answer)
    if result.get("plot_image"):
        _show_picture(scene, result["plot_image"], standing=bool(result.get("set_background")))
    target = result.get("next_section_and_step")
    if target is None or target == END or (isinstance(target, str) and target in scene.activity.steps):
        return target
    raise _failure(f"The script chose {target!r:.100} as next_section_and_step, and there is no such step.")


def _run(scene: Scene, world: World, source: str, answer: str) -> dict[str, Any]:
    memory = scene.memory
    outcome = world.run_script(source, dict(memory.values), answer)
    scene.printed += outcome.printed
    result = outcome.result or {}
    merged = result.get("metadata") or {}
    if not isinstance(merged, dict):
        raise _failure("The 'metadata' in script_result must be a dict.")
    after = outcome.metadata | merged
    for key in memory.values | after:
        if key == ANSWER_KEY or not differs(memory.values, after, key):
            continue
        if key in after:
            memory.set(key, after[key])
        else:
            memory.remove(key)
    return result


def _show_picture(scene: Scene, encoded: Any, *, standing: bool) -> None:
    try:
        png = base64.b64decode(encoded)
    except (ValueError, TypeError):
        png = b""
    if png.startswith(_PNG_SIGNATURE):
        scene.shown.append(Picture(png, standing))
    else:
        # The move itself was made, and a game can go on without one drawing.
        scene.printed += "plot_image is not a PNG in base64, so it was not shown.\n"


def _failure(detail: str) -> TurnFailed:
    return TurnFailed("Something is wrong with this activity's script, so that answer was not used.", detail)
