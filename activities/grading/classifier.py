"""Rules first, then a program's tests or the model."""

import math
from contextlib import suppress
from dataclasses import dataclass, field

from activities.engine import TurnFailed, decide_by_rule
from activities.engine.requests import Question
from activities.format.definitions import Step
from activities.grading import builtin, code, prompt
from activities.grading.names import named_bucket
from activities.grading.roles import roles_of
from activities.llm import endpoints, prompts
from activities.llm.endpoints import Endpoint
from activities.llm.gateway import ModelUnavailable, RequestRefused, complete
from activities.llm.quirks import Request
from activities.llm.wire import Reply

# Room for a model that gives its reasons before a BUCKET: line.
NAME_TOKENS = 128
NOT_SORTED = "That answer could not be marked, and it has not cost you an attempt. Try putting it another way."


@dataclass(frozen=True)
class Grade:
    bucket: str
    probabilities: dict[str, float]  # of the buckets for which they are known; empty when confidence is unknown
    stage: str  # "rule", "tests" or "model"
    model: str = ""
    prompt_version: str = ""
    rendered_input: str = ""
    tests: list[code.Report] = field(default_factory=list)


def grade(step: Step, question: Question, answer: str) -> Grade:
    """Raises ModelUnavailable or TestsCannotRun if the answer should wait, and TurnFailed if that would not help."""
    if (bucket := decide_by_rule(step, answer)) is not None:
        return Grade(bucket, {bucket: 1.0}, "rule")
    if step.code:
        bucket, tests = code.run_tests(step.code, step.buckets, answer)
        return Grade(bucket, {bucket: 1.0}, "tests", tests=tests)
    endpoint = endpoints.resolve(question.model)
    try:
        return (
            _by_builtin(endpoint, step, question, answer)
            if endpoint.builtin
            else _by_server(endpoint, question, answer)
        )
    except RequestRefused as error:
        raise TurnFailed(NOT_SORTED, str(error)) from None


def warm(question: Question) -> None:
    """Have the built-in model read the question while the student does. Returns when it has."""
    endpoint = endpoints.resolve(question.model)
    if endpoint.builtin:
        with suppress(ModelUnavailable):
            builtin.read_ahead(endpoint, question)


def _by_builtin(endpoint: Endpoint, step: Step, question: Question, answer: str) -> Grade:
    roles = roles_of(step, question.buckets)
    if (bucket := builtin.evident_bucket(question, roles, answer)) is not None:
        return Grade(bucket, {bucket: 1.0}, "rule")
    probabilities, messages = builtin.sort(endpoint, question, roles, answer)
    return _model_grade(max(probabilities, key=probabilities.__getitem__), probabilities, endpoint, messages)


def _by_server(endpoint: Endpoint, question: Question, answer: str) -> Grade:
    for again in (False, True):
        messages = prompt.messages(question, answer, again=again)
        reply = complete(endpoint, Request("classify", messages, NAME_TOKENS, top_logprobs=1, needs_whole=True))
        bucket, probabilities = _by_name(reply, question.buckets)
        if bucket is not None:
            return _model_grade(bucket, probabilities, endpoint, messages)
    raise TurnFailed(NOT_SORTED, f"{endpoint.name} was asked twice, and named no bucket of {question.step}.")


def _model_grade(
    bucket: str, probabilities: dict[str, float], endpoint: Endpoint, messages: list[dict[str, str]]
) -> Grade:
    rendered = "\n\n".join(message["content"] for message in messages)
    return Grade(bucket, probabilities, "model", endpoint.model, prompts.version("classify"), rendered)


def _by_name(reply: Reply, buckets: list[str]) -> tuple[str | None, dict[str, float]]:
    bucket = named_bucket(reply.text, buckets) if reply.finish_reason not in ("length", "content_filter") else None
    if bucket is not None:
        with suppress(TypeError, KeyError):  # servers differ in the shape of these
            # After reasons or thinking, the name's probability says little about the decision.
            if named_bucket("".join(entry["token"] for entry in reply.logprobs), buckets) and "\n" not in reply.text:
                return bucket, {bucket: math.exp(min(0, sum(entry["logprob"] for entry in reply.logprobs)))}
    return bucket, {}
