"""Sort an answer with an outside server, which names a bucket and may say how likely each was."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from activities.engine import TurnFailed
from activities.engine.requests import Question
from activities.grading import prompt
from activities.grading.examples import Example
from activities.grading.names import named_bucket, plain
from activities.llm.endpoints import Endpoint
from activities.llm.gateway import complete
from activities.llm.quirks import Request
from activities.llm.wire import Reply

# Room for a model that gives its reasons before a BUCKET: line.
NAME_TOKENS = 128
TOP_TOKENS = 5  # some servers allow no more
NOT_SORTED = "That answer could not be marked, and it has not cost you an attempt. Try putting it another way."


def sort(
    endpoint: Endpoint, question: Question, answer: str, examples: Sequence[Example]
) -> tuple[str, dict[str, float], list[dict[str, str]]]:
    """The bucket that was named, the probabilities that are known, and what the model was sent."""
    for again in (False, True):
        messages = prompt.messages(question, answer, examples, again=again)
        request = Request("classify", messages, NAME_TOKENS, top_logprobs=TOP_TOKENS, needs_whole=True)
        reply = complete(endpoint, request)
        whole = reply.finish_reason not in ("length", "content_filter")
        if whole and (bucket := named_bucket(reply.text, question.buckets)) is not None:
            with suppress(TypeError, KeyError):  # servers differ in the shape of logprobs
                return bucket, _probabilities(reply, bucket, question.buckets), messages
            return bucket, {}, messages
    raise TurnFailed(NOT_SORTED, f"{endpoint.name} was asked twice, and named none of: {', '.join(question.buckets)}.")


def _probabilities(reply: Reply, named: str, buckets: list[str]) -> dict[str, float]:
    """Follow the name token by token. Each token passed over counts for the buckets that it would have begun."""
    # After reasons or thinking, the name's probability says little about the decision.
    if "\n" in reply.text or not named_bucket("".join(entry["token"] for entry in reply.logprobs), buckets):
        return {}
    shares: dict[str, float] = defaultdict(float)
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
