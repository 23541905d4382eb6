"""The one way to call a model: deadlines, retries, what is learnt about each server, and the usage log."""

import logging
import random
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import gettext_noop

from activities.llm import admission, costs, quirks, stopping, thinking, usage
from activities.llm.builtin import process
from activities.llm.endpoints import Endpoint
from activities.llm.quirks import Request
from activities.llm.wire import Reply, WireFault, exchange

logger = logging.getLogger(__name__)

TRIES = 3
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 8.0
# The built-in model answers one call at a time, so a whole class may be ahead in its queue.
BUILTIN_SECONDS = 900
CHECK_SECONDS = 30
AT_THE_CAP = gettext_noop("The site has reached this month’s limit for model use. An administrator can raise it.")
BAD_REQUEST = (400, 413, 422)
PASSING = (408, 409)
# Some providers answer 400 to these too, and no student can cure them by rewording.
SET_UP_FAULT = re.compile(r"api.key|credit balance|(invalid|unknown) model|model.{0,60}not.(found|exist)", re.I)


class ModelUnavailable(Exception):
    """There is no reply for now. `notice` is for a student; the message, with its fix, for an administrator."""

    def __init__(self, notice: str, detail: str = "") -> None:
        super().__init__(detail or notice)
        self.notice = notice


class RequestRefused(ModelUnavailable):
    """The server objects to this request itself (too long, or filtered), so waiting will not help."""


class CapReached(ModelUnavailable):
    """The month's spending has reached its cap, so trying again soon will not help."""


def check_cap(purpose: str, model: str) -> None:
    if costs.stopped_by_cap(purpose, model):
        raise CapReached(AT_THE_CAP)


def complete(
    endpoint: Endpoint, request: Request, on_text: Callable[[str], None] | None = None, seconds: float | None = None
) -> Reply:
    """The model's reply without its thinking text. With `on_text` it is streamed, and each new piece passed on."""
    if not endpoint.builtin:
        check_cap(request.purpose, endpoint.model)
    seconds = seconds or (BUILTIN_SECONDS if endpoint.builtin else settings.MODEL_TIMEOUT)
    started = time.monotonic()
    call = _Call(endpoint, request, started + seconds, thinking.Relay(on_text) if on_text else None)
    try:
        return call.run()
    except WireFault as fault:
        error = explain(endpoint, fault)
        # Waiting for the built-in model to download is no fault.
        logger.log(logging.INFO if endpoint.builtin else logging.WARNING, "%s (%s)", error, request.purpose)
        raise error from None
    finally:
        call.usage.seconds = time.monotonic() - started - call.in_line
        usage.record(call.usage)


def check(endpoint: Endpoint) -> str | None:
    """Make one small call. Gives what is wrong and how to fix it, or None."""
    request = Request("check", [{"role": "user", "content": "Reply with the word: ready"}], max_tokens=32)
    try:
        reply = complete(endpoint, request, seconds=CHECK_SECONDS)
    except ModelUnavailable as error:
        return str(error)
    return None if reply.text else f"{endpoint.name} replied with no text. Raise MODEL_REASONING_HEADROOM."


class _Call:
    def __init__(self, endpoint: Endpoint, request: Request, deadline: float, relay: thinking.Relay | None) -> None:
        self.endpoint, self.request, self.deadline, self.relay = endpoint, request, deadline, relay
        self.usage = usage.Usage(request.purpose, endpoint.model)
        self.refused = endpoint.refused
        self.door, self.ticket = admission.door(endpoint), admission.ticket(request.purpose, self.usage.class_id)
        self.in_line = 0.0  # seconds

    def run(self) -> Reply:
        endpoint, starved = self.endpoint, False
        while True:
            had_headroom = endpoint.reasons or starved
            body = quirks.body(
                self.request, endpoint.model, refused=self.refused, reasons=had_headroom, stream=bool(self.relay)
            )
            # Until a reply shows otherwise, text with no tag before it could be thinking.
            unsure = endpoint.thinks_untagged is not False
            on_growth = partial(self.relay.offer, may_be_thinking=unsure) if self.relay else None
            if endpoint.builtin:
                body["metadata"] = {"lane": self.ticket.lane, "rank": str(self.ticket.rank), "job": self.ticket.job}
            if (reply := self._try(body, on_growth)) is None:
                continue
            self.usage.add_tokens(reply.input_tokens, reply.output_tokens)
            self._learn(reply)
            starved = reply.cut_off and (self.request.needs_whole or not reply.text) and not endpoint.builtin
            if starved and not had_headroom:
                continue
            if self.relay:
                self.relay.show(reply.text)
            self.usage.ok = bool(reply.text) or not reply.cut_off
            return reply

    def _try(self, body: dict[str, Any], on_growth: Callable[[str], None] | None) -> Reply | None:
        """None when it is time to try again."""
        joined = time.monotonic()
        with self.door.entered(self.ticket):
            # Waiting for our turn is no fault of the server's.
            waited = time.monotonic() - joined
            self.deadline += waited
            self.in_line += waited
            try:
                return exchange(self.endpoint, self.request.purpose, body, self.deadline, on_growth)
            except WireFault as fault:
                stopping.pause()
                if fault.status in BAD_REQUEST and (blamed := quirks.blamed(body, fault.said)):
                    self.refused |= blamed
                    return None
                pause = self._pause_or_give_up(fault)
                if fault.status == 429 and self.door.slow_down():
                    # The server will take nothing for now. Keeping the only place holds the others back too.
                    stopping.pause(pause)
                    return None
        stopping.pause(pause)
        return None

    def _learn(self, reply: Reply) -> None:
        """Note what the reply shows of its server, and remove its thinking."""
        endpoint, raw = self.endpoint, reply.text
        reply.text = thinking.visible(raw)
        if endpoint.builtin:
            return
        # Only now, since a refusal that the change did not cure was about something else.
        endpoint.refused |= self.refused
        if thinking.untagged(raw):
            endpoint.thinks_untagged = True
        elif endpoint.thinks_untagged is None and not reply.cut_off:
            endpoint.thinks_untagged = False
        if (reply.cut_off and not reply.text) or reply.reasoned or thinking.CLOSE in raw:
            endpoint.reasons = True
        if reply.cut_off and endpoint.thinks_untagged is not False and thinking.CLOSE not in raw:
            reply.text = ""  # it may never have stopped thinking

    def _pause_or_give_up(self, fault: WireFault) -> float:
        status = fault.status
        if status == 429 and "insufficient_quota" not in fault.said:
            self.usage.waits += 1
            tries = self.usage.waits
        else:
            self.usage.failures += 1
            tries = self.usage.failures
            passing = status is None or status >= 500 or status in PASSING
            if not passing or tries >= TRIES or (self.endpoint.builtin and status == 503):
                raise fault
        # The jitter keeps a class's calls from all coming back at once.
        pause = (fault.wait or min(FIRST_PAUSE * 2 ** (tries - 1), LONGEST_PAUSE)) * random.uniform(1, 1.25)
        if time.monotonic() + pause >= self.deadline:
            raise fault
        return pause


def explain(endpoint: Endpoint, fault: WireFault) -> ModelUnavailable:
    address, key, name = map(endpoint.setting, ("MODEL_ENDPOINT", "MODEL_API_KEY", "MODEL_NAME"))
    failed = f"{endpoint.name} failed: {fault}."
    set_up = "The model is not set up properly. Please tell your teacher."
    if fault.status in BAD_REQUEST and SET_UP_FAULT.search(fault.said):
        return ModelUnavailable(set_up, f"{failed} Check {key}, {name} and the account's credit.")
    if fault.status in BAD_REQUEST:
        fix = f"The request may be too long for the model or caught by its filter, or {name} may be wrong."
        return RequestRefused("The model could not read this.", f"{failed} {fix}")
    if endpoint.builtin:
        return _explain_builtin(endpoint, fault)
    if fault.status in (401, 403):
        return ModelUnavailable(set_up, f"{failed} Check the key in {key}.")
    if fault.status in (404, 405):
        return ModelUnavailable(set_up, f"{failed} Check {address} (it usually ends in /v1) and {name}.")
    if fault.status in (402, 429):
        return ModelUnavailable("The model is busy just now.", f"{failed} Check the account's rate limit and credit.")
    return ModelUnavailable(
        "The model is not answering just now.", f"{failed} Check that the server in {address} is running."
    )


def _explain_builtin(endpoint: Endpoint, fault: WireFault) -> ModelUnavailable:
    status = process.status(Path(endpoint.socket))
    if status is None:
        fix = "The built-in model is not running. Start it with `serve`, or set MODEL_ENDPOINT_1."
        return ModelUnavailable("The model is not running just now.", fix)
    if status.state == "ready":
        return ModelUnavailable("The model is not answering just now.", f"The built-in model failed: {fault}.")
    if status.state == "failed":
        return ModelUnavailable("The model could not start. Please tell your teacher.", str(status))
    percent = "" if status.percent is None else f" ({status.percent}%)"
    return ModelUnavailable(f"The model is still {status.state}{percent}.", f"{status}. Wait for it to finish.")
