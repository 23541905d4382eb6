"""A job on Unsandbox, from waiting for a place to its last reply."""

import fcntl
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from itertools import chain, repeat
from pathlib import Path
from threading import Event, Thread
from typing import Any
from urllib.parse import quote

from django.conf import settings

from codeexec.programs import Unavailable, UnknownLanguage
from codeexec.unsandbox import replies, wire

# Times are in seconds.
FIRST_WAITS, LATER_WAIT = (0.3, 0.45, 0.7, 0.9, 0.65, 1.6), 2.0
FAILURES_ALLOWED, NOT_FOUND_ALLOWED = 30, 5
FIRST_BACK_OFF, LONGEST_BACK_OFF = 0.5, 8.0
TIME_TO_START = 45.0  # for a place, and through 429s
TIME_BEYOND_TTL = 120.0
TIME_BEYOND_TTL_TO_ANSWER = 30.0
TIME_TO_POLL, TIME_TO_CANCEL, BETWEEN_LOOKS = 15.0, 2.0, 0.1
BUSY = "Unsandbox is running as many programs as it allows. Try again in a minute."


class Stopped(Exception):
    """Nobody is waiting for the job any longer."""


def run(payload: dict[str, Any], cancelled: Callable[[], bool]) -> dict[str, Any] | None:
    """The final reply, or None if cancelled.

    A request cannot be interrupted, so the job has a thread of its own, and this one watches the clock and `cancelled`.
    """
    stop = Event()
    outcome: Future[dict[str, Any]] = Future()

    def work() -> None:
        try:
            outcome.set_result(_see_through(payload, stop))
        except Exception as error:
            outcome.set_exception(error)

    if cancelled():
        return None
    allowed = payload["ttl"] + TIME_BEYOND_TTL
    deadline = time.monotonic() + allowed
    Thread(target=work, name="unsandbox", daemon=True).start()
    try:
        while not wait([outcome], BETWEEN_LOOKS).done:
            if cancelled():
                return None
            if time.monotonic() > deadline:
                raise Unavailable(f"Unsandbox gave no result within {allowed:g} seconds.")
        return outcome.result()
    finally:
        stop.set()
        wait([outcome], TIME_TO_CANCEL)


def _see_through(payload: dict[str, Any], stop: Event) -> dict[str, Any]:
    start_by = time.monotonic() + TIME_TO_START
    with _place(start_by, stop):
        first = _start(payload, start_by, stop)
        if replies.is_final(first) and ("status" in first or replies.tells_of_a_run(first)):
            return first
        job = first.get("job_id")
        if not isinstance(job, str | int) or job in ("", ".", ".."):
            raise Unavailable("Unsandbox sent neither a result nor a job to wait for.")
        path = f"/jobs/{quote(str(job), safe='', errors='replace')}"
        try:
            return _poll(path, stop)
        except (Stopped, Unavailable):
            with suppress(wire.NoReply):  # its ttl ends it in any case
                wire.call("DELETE", path, seconds=TIME_TO_CANCEL)
            raise


@contextmanager
def _place(start_by: float, stop: Event) -> Iterator[None]:
    """Places are file locks, so that they count across processes and are freed when one dies."""
    while time.monotonic() < start_by:
        for number in range(settings.UNSANDBOX_RUNS_AT_ONCE):
            with (Path(settings.DATA_DIR) / f"unsandbox-{number}.lock").open("w") as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                yield
                return
        _pause(BETWEEN_LOOKS, stop)
    raise Unavailable(BUSY)


def _start(payload: dict[str, Any], start_by: float, stop: Event) -> dict[str, Any]:
    """Only a 429 is tried again. After any other failure the program may have run."""
    back_off = FIRST_BACK_OFF
    while True:
        try:
            reply = wire.call("POST", "/execute", payload, seconds=payload["ttl"] + TIME_BEYOND_TTL_TO_ANSWER)
        except wire.NoReply as error:
            raise Unavailable(f"Unsandbox did not answer ({error}).") from None
        if reply.status != 429:
            break
        seconds = max(back_off * random.uniform(1, 1.5), _asked_to_wait(reply))
        if time.monotonic() + seconds > start_by:
            raise Unavailable(BUSY)
        _pause(seconds, stop)
        back_off = min(2 * back_off, LONGEST_BACK_OFF)
    if reply.status == 400 and "language" in reply.said.lower():
        raise UnknownLanguage(f"Unsandbox cannot run {payload['language']} ({reply.said}).")
    if reply.status >= 300 or reply.body is None:
        raise reply.refusal()
    return reply.body


def _poll(path: str, stop: Event) -> dict[str, Any]:
    waits = chain(FIRST_WAITS, repeat(LATER_WAIT))
    seconds = next(waits)
    failures = not_found = 0
    restarted = False
    while failures <= FAILURES_ALLOWED:
        _pause(seconds, stop)
        seconds = LATER_WAIT
        try:
            reply = wire.call("GET", path, seconds=TIME_TO_POLL)
        except wire.NoReply:
            failures += 1
            continue
        if reply.status == 404:
            not_found += 1
            if restarted or not_found > NOT_FOUND_ALLOWED:
                raise Unavailable("Unsandbox lost the job, so it is not known whether the program ran.")
            seconds = next(waits)
        elif reply.status == 429:
            seconds = max(LATER_WAIT, _asked_to_wait(reply))
        elif 300 <= reply.status < 500:
            raise reply.refusal()
        elif reply.status >= 500 or reply.body is None:
            failures += 1
            restarted |= reply.status >= 500
        elif replies.is_final(reply.body):
            return reply.body
        else:
            failures, restarted, seconds = 0, False, next(waits)
    raise Unavailable("Unsandbox stopped answering while the program was running.")


def _asked_to_wait(reply: wire.Reply) -> int:
    return int(reply.retry_after[:6]) if reply.retry_after.isdecimal() else 0


def _pause(seconds: float, stop: Event) -> None:
    if stop.wait(seconds):
        raise Stopped
