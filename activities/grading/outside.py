"""Sort an answer with an outside server, which names a bucket and may say how likely each was."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from django.conf import settings

from activities.engine import TurnFailed
from activities.engine.requests import Question
from activities.grading import prompt
from activities.grading.examples import Example
from activities.grading.names import named_bucket, plain
from activities.grading.prompt import Messages
from activities.grading.roles import can_refuse, may_earn, refusal
from activities.grading.shares import Shares, likeliest
from activities.llm.endpoints import Endpoint
from activities.llm.gateway import ModelUnavailable, RequestRefused, complete
from activities.llm.quirks import Request
from activities.llm.wire import Reply

# Room for a model that gives its reasons before a BUCKET: line.
NAME_TOKENS = 128
TOP_TOKENS = 5  # some servers allow no more
NOT_SORTED = "That answer could not be marked, and it has not cost you an attempt. Try putting it another way."
NO_BUCKET_FOR_A_MISS = "The answer only tries to get a mark, and the step has no bucket for a miss."
CALIBRATIONS = (0.1, 20)  # the least and the most that a setting counts for


def sort(
    endpoint: Endpoint,
    question: Question,
    roles: dict[str, str],
    answer: str,
    examples: Sequence[Example],
    blend: Callable[[Shares], Shares],
    is_sure: Callable[[Shares], bool],
) -> tuple[str, Shares, Messages]:
    """The likeliest bucket, the probabilities that are known, and what the model was first sent."""
    trick = prompt.trick_beside(question.buckets) if any(may_earn(roles, bucket) for bucket in roles) else ""
    options = [*question.buckets, trick] if trick else question.buckets
    refused, refuses = refusal(roles), can_refuse(roles)

    def read(order: list[str]) -> tuple[str, Shares, Messages]:
        named, shares, messages = _ask(endpoint, replace(question, buckets=order), answer, examples, trick)
        return named, calibrated(shares, settings.MODEL_CALIBRATIONS.get(endpoint.name, 1)), messages

    def in_buckets(shares: Shares) -> Shares:
        own = {name: share for name, share in shares.items() if name != trick}
        if trick in shares and refuses:
            own[refused] = own.get(refused, 0) + shares[trick]
        # An order may look very like a right answer, so the learner has no say in one.
        return own if likeliest(shares) == trick else blend(own)

    named, shares, messages = read(options)
    if shares and (refuses or likeliest(shares) != trick) and not is_sure(in_buckets(shares)):
        # Models favour an option for its place in the list. If this call fails, the first reading stands.
        with suppress(TurnFailed, ModelUnavailable, RequestRefused):
            if second := read(options[::-1])[1]:
                shares = {name: (shares.get(name, 0) + second.get(name, 0)) / 2 for name in shares | second}
    if (likeliest(shares) if shares else named) == trick and not refuses:
        raise TurnFailed(NOT_SORTED, NO_BUCKET_FOR_A_MISS)
    if not shares:
        return refused if named == trick else named, {}, messages
    shares = in_buckets(shares)
    return likeliest(shares), shares, messages


def calibrated(shares: Shares, temperature: float) -> Shares:
    """Temperature scaling: above 1 it softens. What the server left unreported counts as one more option."""
    power = 1 / min(max(CALIBRATIONS[0], temperature), CALIBRATIONS[1])
    rest = max(0.0, round(1 - sum(shares.values()), 12))  # a root would magnify rounding errors
    total = sum(share**power for share in (*shares.values(), rest))
    return {name: share**power / total for name, share in shares.items()}


def _ask(
    endpoint: Endpoint, question: Question, answer: str, examples: Sequence[Example], trick: str
) -> tuple[str, Shares, Messages]:
    for again in (False, True):
        messages = prompt.messages(question, answer, examples, trick=trick, again=again)
        request = Request("classify", messages, NAME_TOKENS, top_logprobs=TOP_TOKENS, needs_whole=True)
        reply = complete(endpoint, request)
        whole = reply.finish_reason not in ("length", "content_filter")
        if whole and (bucket := named_bucket(reply.text, question.buckets)) is not None:
            with suppress(TypeError, KeyError):  # servers differ in the shape of logprobs
                return bucket, _probabilities(reply, bucket, question.buckets), messages
            return bucket, {}, messages
    raise TurnFailed(NOT_SORTED, f"{endpoint.name} was asked twice, and named none of: {', '.join(question.buckets)}.")


def _probabilities(reply: Reply, named: str, buckets: list[str]) -> Shares:
    """Follow the name token by token. Each token passed over counts for the buckets that it would have begun."""
    # After reasons or thinking, the name's probability says little about the decision.
    if "\n" in reply.text or not named_bucket("".join(entry["token"] for entry in reply.logprobs), buckets):
        return {}
    shares: Shares = defaultdict(float)
    written, reached = "", 1.0
    for entry in reply.logprobs:
        for other in entry.get("top_logprobs") or []:
            if other["token"] != entry["token"] and (start := plain(written + other["token"])):
                fitting = [bucket for bucket in buckets if plain(bucket) == start]
                fitting = fitting or [bucket for bucket in buckets if plain(bucket).startswith(start)]
                for bucket in fitting:
                    shares[bucket] += reached * math.exp(min(0, other["logprob"])) / len(fitting)
        written += entry["token"]
        reached *= math.exp(min(0, entry["logprob"]))
    shares[named] += reached
    total = max(1, sum(shares.values()))
    return {named: 0.0} | {bucket: share / total for bucket, share in shares.items()}
