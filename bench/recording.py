"""Record what a model writes for drafting, and replay it with no model. For tests and benchmarks only.

    with recording(path): writing.write(skill, brief)    # adds a line of JSON for each reply
    with replaying(path): writing.write(skill, brief)

The verdicts of the grader and of the entailment model are recorded too.
A reply is found by its request, so a recording must be made again when a prompt changes.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any
from unittest.mock import patch

from activities.engine import TurnFailed
from activities.grading.deciding import Decision
from activities.llm.endpoints import Endpoint
from activities.llm.quirks import Request
from activities.llm.wire import Reply
from mastery.drafting import asking, checking, confirming

KEPT = ("text", "finish_reason", "input_tokens", "output_tokens")


class NotRecorded(AssertionError):
    """The recording has no reply to this request."""


@contextmanager
def recording(path: Path) -> Iterator[None]:
    fetch, decide = asking.fetch, vars(checking)["decide"]

    def keep(asked: object, **reply: object) -> None:
        with path.open("a", encoding="utf-8") as file:
            print(json.dumps({"request": _digest(asked), **reply}, ensure_ascii=False), file=file)

    def fetch_and_keep(endpoint: Endpoint, request: Request, begin: str) -> Reply:
        reply = fetch(endpoint, request, begin)
        keep([asdict(request), begin], model=endpoint.model, **{name: getattr(reply, name) for name in KEPT})
        return reply

    def decide_and_keep(*given: Any, **named: Any) -> Decision:
        try:
            decision: Decision = decide(*given, **named)
        except TurnFailed as error:
            keep([given, named], failed=str(error))
            raise
        keep([given, named], option=decision.option, probabilities=decision.probabilities, sure=decision.sure)
        return decision

    def keeping(function: Callable[..., object]) -> Callable[..., object]:
        def call(*given: str) -> object:
            keep(given, result=(result := function(*given)))
            return result

        return call

    with (
        patch.multiple(confirming, applies=keeping(confirming.applies), follows=keeping(confirming.follows)),
        patch.object(asking, "_recall", return_value=None),  # A cached reply would be missing from the recording.
        patch.object(asking, "fetch", fetch_and_keep),
        patch.object(checking, "decide", decide_and_keep),
    ):
        yield


@contextmanager
def replaying(path: Path) -> Iterator[None]:
    """A request that was made several times gets its replies in order, and then the last one again."""
    replies: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for line in map(json.loads, path.read_bytes().splitlines()):
        replies[line["request"]].append(line)

    def reply_to(asked: object) -> dict[str, Any]:
        if not (found := replies[_digest(asked)]):
            raise NotRecorded(f"{path} has no reply to: …{str(asked)[-400:]}")
        return found.pop(0) if len(found) > 1 else found[0]

    def fetch(endpoint: Endpoint, request: Request, begin: str) -> Reply:
        line = reply_to([asdict(request), begin])
        return Reply(**{name: line[name] for name in KEPT})

    def decide(*given: Any, **named: Any) -> Decision:
        if "failed" in (line := reply_to([given, named])):
            raise TurnFailed(line["failed"])
        return Decision(line["option"], line["probabilities"], line["sure"], "model")

    def confirm(*given: str) -> object:
        return reply_to(given)["result"]

    with (
        patch.object(asking, "fetch", fetch),
        patch.object(checking, "decide", decide),
        patch.multiple(confirming, applies=confirm, follows=confirm),
    ):
        yield


def _digest(asked: object) -> str:
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:16]
