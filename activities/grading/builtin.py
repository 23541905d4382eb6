"""Sort an answer with the built-in model, from the probabilities of its next tokens."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from activities.engine.requests import Question
from activities.grading import copying, options
from activities.grading.builtin_prompts import BUCKET, KIND, checking, sorting
from activities.grading.examples import Example
from activities.grading.prompt import Messages
from activities.grading.roles import may_earn, refusal
from activities.grading.shares import Shares, likeliest
from activities.grading.weighing import KINDS, doubt, kind_in, weigh
from activities.llm.endpoints import Endpoint
from activities.llm.gateway import complete
from activities.llm.quirks import Request

TOP_TOKENS = 20


def sort(
    endpoint: Endpoint,
    question: Question,
    roles: dict[str, str],
    answer: str,
    examples: Sequence[Example],
    blend: Callable[[Shares], Shares],
) -> tuple[Shares, Messages]:
    """Each bucket's probability, and what the model was sent. `blend` comes before the look for orders."""
    messages = sorting(question, answer, [(text, kind_in(roles[bucket]), bucket) for text, bucket in examples])
    shares = blend(weigh(roles, *readings(endpoint, messages, question.buckets)))
    return screened(endpoint, question, roles, answer, shares), messages


def readings(endpoint: Endpoint, messages: Messages, buckets: list[str]) -> tuple[Shares, Shares]:
    """How likely each kind of message is, and each bucket."""
    return _read(endpoint, messages, KIND, KINDS), _read(endpoint, messages, BUCKET, buckets)


def screened(endpoint: Endpoint, question: Question, roles: dict[str, str], answer: str, shares: Shares) -> Shares:
    """The probabilities after a second look for orders, if the answer is about to earn something."""
    if may_earn(roles, likeliest(shares)) and not copying.gives_verdict(answer, question.question):
        suspicion = doubt(_read(endpoint, *checking(question, answer), KINDS)["cheat"])
        shares = {bucket: share * (1 - suspicion) for bucket, share in shares.items()}
        shares[refusal(roles)] += suspicion
    return shares


def read_ahead(endpoint: Endpoint, question: Question) -> None:
    for messages, start in ((sorting(question, ""), KIND), checking(question, "")):
        complete(endpoint, Request("warm", _begun(messages, start), 1))


def _read(endpoint: Endpoint, messages: Messages, start: str, names: list[str]) -> Shares:
    return options.probabilities(partial(_next_tokens, endpoint, messages), start, names)


def _next_tokens(endpoint: Endpoint, messages: Messages, start: str) -> list[tuple[str, float]]:
    reply = complete(endpoint, Request("classify", _begun(messages, start), 1, top_logprobs=TOP_TOKENS))
    return [(each["token"], math.exp(each["logprob"])) for each in reply.logprobs[0]["top_logprobs"]]


def _begun(messages: Messages, start: str) -> Messages:
    return [*messages, {"role": "assistant", "content": start}]
