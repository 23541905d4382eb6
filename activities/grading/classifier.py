"""Grade an answer to a step: by its rules, by a program's tests, or by `decide`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from activities.engine import decide_by_rule
from activities.engine.requests import Question
from activities.format.definitions import Step
from activities.grading import builtin, code
from activities.grading.deciding import decide
from activities.grading.examples import Example
from activities.grading.roles import alike, roles_of
from activities.llm import endpoints
from activities.llm.gateway import ModelUnavailable


@dataclass(frozen=True)
class Grade:
    bucket: str
    probabilities: dict[str, float]  # of the buckets for which they are known; empty when confidence is unknown
    stage: str  # "rule", "tests", "confirmed", "examples" or "model"
    model: str = ""
    prompt_version: str = ""
    rendered_input: str = ""
    tests: list[code.Report] = field(default_factory=list)
    sure: bool = True


def grade(step: Step, question: Question, answer: str, examples: Sequence[Example] = ()) -> Grade:
    """Raises ModelUnavailable or TestsCannotRun if the answer should wait, and TurnFailed if that would not help."""
    if (bucket := decide_by_rule(step, answer)) is not None:
        return Grade(bucket, {bucket: 1.0}, "rule")
    if step.code:
        bucket, tests = code.run_tests(step.code, step.buckets, answer)
        return Grade(bucket, {bucket: 1.0}, "tests", tests=tests)
    roles = roles_of(step, question.buckets)
    made = decide(
        question.instructions,
        question.metadata,
        question.buckets,
        answer,
        question=question.question,
        examples=examples,
        model=question.model,
        context=question.context,
        roles=roles,
        alike=partial(alike, step, roles),
    )
    return Grade(
        made.option, made.probabilities, made.stage, made.model, made.prompt_version, made.rendered_input, [], made.sure
    )


def warm(question: Question) -> None:
    """Have the built-in model read the question while the student does. Returns when it has."""
    endpoint = endpoints.resolve(question.model)
    if endpoint.builtin:
        with suppress(ModelUnavailable):
            builtin.read_ahead(endpoint, question)
