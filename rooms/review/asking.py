"""What a grade depended on: the step's wording, and whatever varied with the run."""

import hashlib
import json
from dataclasses import asdict

from activities import engine
from activities.engine.requests import Question
from activities.format.definitions import Step
from activities.versions import load
from rooms.models import Answer, AskedQuestion


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def wording(step: Step) -> str:
    return _digest([(step.question or "").split(), step.tokens_for_ai.split(), sorted(step.buckets)])


def plain_question(version_id: int, step: Step) -> Question:
    """As it is asked in a run that remembers nothing."""
    prompt = engine.prompt(load(version_id).activity, engine.State(step=step.key))
    assert prompt is not None
    return prompt.question


def varies(step: Step) -> bool:
    text = " ".join([step.question or "", step.tokens_for_ai, *(block.text for block in step.content_blocks)])
    return "{{" in text or "metadata" in step.tokens_for_ai or any(block.show_if for block in step.content_blocks)


def circumstances(version_id: int, step: Step, question: Question) -> str:
    """Empty when nothing of the run reached the question."""
    plain = vars(plain_question(version_id, step))
    differing = {name: value for name, value in vars(question).items() if value != plain[name]}
    return _digest(differing) if differing else ""


def remember(answer: Answer, question: Question) -> None:
    asked = AskedQuestion(answer_id=answer.pk, question=asdict(question))
    AskedQuestion.objects.bulk_create(
        [asked], update_conflicts=True, update_fields=["question"], unique_fields=["answer"]
    )


def step_of(answer: Answer) -> Step:
    assert answer.step is not None, "only a graded answer has a step"
    return load(answer.run.version_id).activity.steps[answer.step.key]


def question_of(answer: Answer) -> tuple[Step, Question]:
    """As its author met it. Select `run`, `step` and `asked_question` with the answer."""
    step = step_of(answer)
    if hasattr(answer, "asked_question"):
        return step, Question(**answer.asked_question.question)
    return step, plain_question(answer.run.version_id, step)
