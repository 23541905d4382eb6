"""Rules first, then the model."""

import math
from contextlib import suppress
from dataclasses import dataclass

from activities.engine import TurnFailed, decide_by_rule
from activities.engine.requests import Question
from activities.format.definitions import Step
from activities.grading import prompt
from activities.grading.names import named_bucket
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
    stage: str  # "rule" or "model"
    model: str = ""
    prompt_version: str = ""
    rendered_input: str = ""


def grade(step: Step, question: Question, answer: str) -> Grade:
    """Raises ModelUnavailable if the answer should wait, and TurnFailed if waiting would not help."""
    if (bucket := decide_by_rule(step, answer)) is not None:
        return Grade(bucket, {bucket: 1.0}, "rule")
    endpoint = endpoints.resolve(question.model)
    for again in (False, True):
        lettered = _lettered(endpoint, question) and not again
        messages = prompt.messages(question, answer, builtin=endpoint.builtin, lettered=lettered, again=again)
        if lettered:
            request = Request("classify", messages, 1, top_logprobs=len(prompt.LETTERS))
        else:
            request = Request("classify", messages, NAME_TOKENS, top_logprobs=1, needs_whole=True)
        try:
            reply = complete(endpoint, request)
        except RequestRefused as error:
            raise TurnFailed(NOT_SORTED, str(error)) from None
        bucket, probabilities = (_by_letter if lettered else _by_name)(reply, question.buckets)
        if bucket is not None:
            rendered = "\n\n".join(message["content"] for message in messages)
            return Grade(bucket, probabilities, "model", endpoint.model, prompts.version("classify"), rendered)
    raise TurnFailed(NOT_SORTED, f"{endpoint.name} was asked twice, and named no bucket of {question.step}.")


def warm(question: Question) -> None:
    """Have the built-in model read the question while the student does. Returns when it has."""
    endpoint = endpoints.resolve(question.model)
    if endpoint.builtin:
        messages = prompt.messages(question, "", builtin=True, lettered=_lettered(endpoint, question))
        with suppress(ModelUnavailable):
            complete(endpoint, Request("warm", messages, 1))


def _lettered(endpoint: Endpoint, question: Question) -> bool:
    return endpoint.builtin and len(question.buckets) <= len(prompt.LETTERS)


def _by_letter(reply: Reply, buckets: list[str]) -> tuple[str | None, dict[str, float]]:
    """One pass: each option's share of the probability at the first position."""
    options = dict(zip(prompt.LETTERS, buckets, strict=False))
    weights = dict.fromkeys(buckets, 0.0)
    for candidate in reply.logprobs[0]["top_logprobs"] if reply.logprobs else []:
        if (letter := candidate["token"].strip()) in options:
            weights[options[letter]] += math.exp(candidate["logprob"])
    if not (total := sum(weights.values())):
        return options.get(reply.text), {}
    return max(buckets, key=weights.__getitem__), {bucket: weight / total for bucket, weight in weights.items()}


def _by_name(reply: Reply, buckets: list[str]) -> tuple[str | None, dict[str, float]]:
    bucket = named_bucket(reply.text, buckets) if reply.finish_reason not in ("length", "content_filter") else None
    if bucket is not None:
        with suppress(TypeError, KeyError):  # servers differ in the shape of these
            # After reasons or thinking, the name's probability says little about the decision.
            if named_bucket("".join(entry["token"] for entry in reply.logprobs), buckets) and "\n" not in reply.text:
                return bucket, {bucket: math.exp(min(0, sum(entry["logprob"] for entry in reply.logprobs)))}
    return bucket, {}
