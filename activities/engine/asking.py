"""Builds what the classifier and the feedback model are asked."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from activities.format import templates
from activities.format.definitions import Activity, FeedbackPrompt
from activities.format.values import as_boolean

from .requests import FeedbackRequest, Question
from .scene import Scene
from .scripting import ANSWER_KEY
from .state import STAND_IN_NAME, Feedback, Heard, State

DEFAULT_MODEL = "MODEL_1"
_SKIPS = {
    "all_null": lambda value: value in (None, "", "None"),
    "all_false": lambda value: as_boolean(value) is False,
    "all_true": lambda value: as_boolean(value) is True,
}


def default_feedback_model(activity: Activity) -> str:
    return activity.feedback_model or DEFAULT_MODEL


def rubric(activity: Activity, state: State) -> str:
    """The activity's rubric with its templates filled in. It assesses a whole run, so it names no one player."""
    # An ended run has no step of its own, and the last one stands in for it.
    step = state.step or next(reversed(activity.steps))
    return Scene(activity, replace(state, step=step, username=STAND_IN_NAME)).instruct(activity.tokens_for_ai_rubric)


def question_for(scene: Scene) -> Question:
    step = scene.step
    blocks, instructions = scene.visible(step.content_blocks), step.tokens_for_ai
    offered = [name for name in step.buckets if name not in step.random_buckets or _mentions(instructions, name)]
    return Question(
        step=step.key,
        context=scene.quote(blocks),
        instructions=scene.instruct(instructions),
        question=scene.quote(step.question or ""),
        buckets=offered or list(step.buckets),
        metadata=_referred_to(instructions, scene.memory.readable),
        model=step.classifier_model or scene.activity.classifier_model or DEFAULT_MODEL,
    )


def feedback_for(scene: Scene, heard: Heard, bucket: str) -> Iterator[Feedback]:
    """The feedback, still unwritten, that one active transition gets."""
    step = scene.step
    transition = step.transitions[bucket]
    if transition.ai_feedback is None and (
        bucket == "set_language"
        or not (step.feedback_tokens_for_ai or step.feedback_prompts)
        or any(other.ai_feedback is not None for other in step.transitions.values())
    ):
        return
    own = transition.ai_feedback.tokens_for_ai if transition.ai_feedback else ""
    unfiltered = FeedbackRequest(
        system_prompt="",
        instructions=_instructions(scene, step.feedback_tokens_for_ai, own),
        background=scene.instruct(scene.activity.tokens_for_ai_rubric),
        context=heard.question.context,
        question=heard.question.question,
        answer=heard.answer,
        bucket=bucket,
        metadata=scene.memory.readable,
        changed=scene.memory.changed_since(heard.before.metadata),
        language=scene.state.language,
        model=step.feedback_model or default_feedback_model(scene.activity),
    )
    if not step.feedback_prompts:
        yield Feedback("", _only(unfiltered, transition.metadata_feedback_filter))
    for prompt in step.feedback_prompts:
        keys = prompt.metadata_filter
        request = _only(unfiltered, transition.metadata_feedback_filter if keys is None else keys)
        if _is_wanted(scene, prompt, bucket) and not _is_skipped(prompt, request.metadata):
            request = replace(
                request,
                system_prompt=scene.instruct(prompt.system_prompt),
                instructions=_instructions(scene, step.feedback_tokens_for_ai, prompt.tokens_for_ai, own),
                answer=heard.answer if keys is None or ANSWER_KEY in keys else None,
            )
            yield Feedback(f"{prompt.emoji} {prompt.name}".strip(), request)


def _mentions(text: str, name: str) -> bool:
    return name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) is not None


def _referred_to(instructions: str, metadata: dict[str, Any]) -> dict[str, Any]:
    named = templates.keys_used(instructions)
    # A key that is an everyday word, such as `name`, counts only in instructions that speak of metadata in prose.
    in_prose = re.search(r"metadata(?!\s*\.\w)", instructions, re.IGNORECASE) is not None
    return {
        key: value
        for key, value in metadata.items()
        if key in named or _mentions(instructions, key if in_prose or "_" in key else f"metadata.{key}")
    }


def _instructions(scene: Scene, *texts: str) -> list[str]:
    return [scene.instruct(text) for text in texts if text.strip()]


def _only(request: FeedbackRequest, keys: list[str] | None) -> FeedbackRequest:
    if keys is None:
        return request
    metadata = {key: value for key, value in request.metadata.items() if key in keys}
    return replace(request, metadata=metadata, changed=[key for key in request.changed if key in keys])


def _is_wanted(scene: Scene, prompt: FeedbackPrompt, bucket: str) -> bool:
    responds = prompt.buckets_to_respond is None or bucket in prompt.buckets_to_respond
    return prompt.always_include or (responds and scene.holds(prompt.metadata_conditions))


def _is_skipped(prompt: FeedbackPrompt, metadata: dict[str, Any]) -> bool:
    return prompt.skip_condition is not None and all(map(_SKIPS[prompt.skip_condition], metadata.values()))
