"""A stand-in for an OpenAI-compatible chat server, for tests and benchmarks.

    with MockModel() as model:
        settings.MODELS = model.settings                      # or the environment: model.env
        model.script("Well done.", Reply(status=500), purpose="feedback")
        with model.holding("classify"):
            ...                                               # calls arrive, and wait
        model.calls("feedback")[0].prompt

Unscripted, it picks a step's first bucket, or NAME when the answer contains `#NAME`. It gives no probabilities,
so the grade is sure. With `#unsure` in the answer too, that bucket gets 0.45 and the next one 0.4, so the grade is
unsure. `model.script(unsure("correct", "incorrect"), purpose="classify")` does the same for any answer.
Asked again with the options reversed, it repeats those probabilities, unless a test has scripted otherwise.
Asked to draft, it makes an outline or a lesson out of the material in the prompt (see mock_drafts.py).
As a process, `python -m bench.mock_model --speed realistic` prints its address and serves until stopped.
"""

import argparse
import asyncio
import base64
import io
import json
import math
import random
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from PIL import Image

from bench import mock_drafts

# Seconds to the first token, and for each token.
SPEEDS = {"instant": (0.0, 0.0), "realistic": (0.2, 0.02), "faulty": (0.1, 0.004)}
FEEDBACK = "Good thinking, and clearly put. " * 20  # 100 words, sent as 100 tokens
# Only the built-in model is told a call's purpose, so it is read from the tags in the prompt.
TAGS = {"bucket_list": "classify", "to_translate": "translate", "language_request": "language", "run_log": "rubric"}
TRICK = "marking_trick"  # the option that grading adds to a marked step's


@dataclass
class Call:
    headers: dict[str, str]  # names in lower case
    body: dict[str, Any]
    path: str = ""

    @property
    def parts(self) -> list[dict[str, Any]]:
        contents = [message["content"] for message in self.body.get("messages", [])]
        return [part for each in contents for part in ([{"text": each}] if isinstance(each, str) else each)]

    @property
    def pictures(self) -> list[bytes]:
        return [base64.b64decode(part["image_url"]["url"].split(",")[1]) for part in self.parts if "image_url" in part]

    @cached_property
    def prompt(self) -> str:
        return self.body.get("prompt") or "\n\n".join(part["text"] for part in self.parts if "text" in part)

    @cached_property
    def purpose(self) -> str:
        prompt = self.prompt
        if "messages" not in self.body:
            return "draw" if self.path.endswith("/images/generations") else "download"
        if prompt.startswith("You are chatting"):
            return "chat"
        if prompt.startswith((mock_drafts.OUTLINE, mock_drafts.LESSON)):
            return "draft"
        tagged = next((purpose for tag, purpose in TAGS.items() if f"</{tag}>" in prompt), "feedback")
        return self.headers.get("x-purpose", tagged)

    @property
    def options(self) -> list[str]:
        return re.findall(r"^- (.+?)(?: \(.*\))?$", self.inside("bucket_list"), re.MULTILINE)

    def inside(self, tag: str) -> str:
        before, closed, _ = self.prompt.rpartition(f"</{tag}>")
        return before.rpartition(f"<{tag}>")[2].strip() if closed else ""


@dataclass
class Reply:
    text: str | list[str] = ""  # a list gives the tokens one by one; with a status, the error's message
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    finish_reason: str | None = "stop"  # None ends the reply without one
    delay: float = 0.0
    token_delay: float = 0.0
    top: dict[str, float] | None = None  # log probabilities at the first position
    usage: bool = True
    hang_up: bool = False  # close the connection without a word
    raw: bytes | None = None  # the whole body, sent as it is


def unsure(likeliest: str, second: str) -> Reply:
    return Reply([likeliest], top={likeliest: math.log(0.45), second: math.log(0.4)})


def picture() -> bytes:
    saved = io.BytesIO()
    Image.radial_gradient("L").save(saved, "PNG")
    return saved.getvalue()


def default_reply(call: Call) -> Reply:
    match call.purpose:
        case "classify" | "warm":
            asked = re.findall(r"#([\w-]+)", call.inside("student_answer"))
            options = [option for option in call.options if option != TRICK or option in asked]
            options = [option for option in options if option not in mock_drafts.WRONG] or options
            if call.inside("student_answer") in mock_drafts.WRONG:
                asked.append("incorrect")
            name = next((option for option in options if option in asked), options[0])
            if "unsure" in asked and "unsure" not in options:
                return unsure(name, options[(options.index(name) + 1) % len(options)])
            return Reply([name[:1], name[1:]])
        case "draft":
            return Reply(mock_drafts.reply(call.prompt, call.parts[-1]["text"]))
        case "translate":
            return Reply(re.findall(r".{1,4}", call.inside("to_translate"), re.DOTALL))
        case "language":
            return Reply("Spanish")
        case "draw":
            return Reply(raw=json.dumps({"data": [{"b64_json": base64.b64encode(picture()).decode()}]}).encode())
        case "download":
            return Reply(raw=picture())
    return Reply(FEEDBACK)


FAILURES = (
    Reply("Overloaded", status=500),
    Reply("Slow down", status=429),
    Reply(hang_up=True),
    Reply(raw=b'{"choices": [{"mess'),
)


def faulty_reply(call: Call) -> Reply:
    """One call in ten fails, by chance, so that a retry may fail too."""
    return random.choice(FAILURES) if random.random() < 0.1 else default_reply(call)


class MockModel:
    def __init__(self, speed: str = "instant", *, socket: Path | None = None, record: bool = True) -> None:
        self.url = ""
        # Answers every call that has no scripted reply; a test may replace it.
        self.respond: Callable[[Call], Reply | str] = faulty_reply if speed == "faulty" else default_reply
        self.connections = 0
        self.abandoned = 0  # replies whose caller hung up midway
        self._first_token, self._each_token = SPEEDS[speed]
        self._socket, self._record = socket, record
        self._calls: list[Call] = []
        self._script: list[tuple[str | None, Reply | str]] = []
        self._held: list[str | None] = []
        self._if_reversed: dict[tuple[str, ...], Reply] = {}

    def __enter__(self) -> Self:
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        if not ready.wait(10):
            raise RuntimeError("The mock model did not start.")
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    @property
    def settings(self) -> dict[str, dict[str, str]]:
        return {"MODEL_1": {"url": self.url, "key": "", "name": "model"}}

    @property
    def env(self) -> dict[str, str]:
        return {"MODEL_ENDPOINT_1": self.url}

    def script(self, *replies: Reply | str, purpose: str | None = None) -> None:
        """Use each reply once, in order, for the next calls (of this purpose, if given)."""
        self._script.extend((purpose, reply) for reply in replies)

    def calls(self, purpose: str | None = None) -> list[Call]:
        return [call for call in self._calls if purpose in (None, call.purpose)]

    def wait_for(self, count: int, purpose: str | None = None, timeout: float = 15) -> list[Call]:
        deadline = time.monotonic() + timeout
        while len(calls := self.calls(purpose)) < count:
            if time.monotonic() > deadline:
                raise TimeoutError(f"The mock model got {len(calls)} calls, not {count}.")
            time.sleep(0.01)
        return calls

    @contextmanager
    def holding(self, purpose: str | None = None) -> Iterator[None]:
        """Record calls, but reply only once the block ends."""
        self._held.append(purpose)
        try:
            yield
        finally:
            self._held.remove(purpose)

    async def _serve(self, ready: threading.Event) -> None:
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        if self._socket:
            server = await asyncio.start_unix_server(self._connection, self._socket, backlog=2048)
        else:
            server = await asyncio.start_server(self._connection, "127.0.0.1", 0, backlog=2048)
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        ready.set()
        await self._stop.wait()
        server.close()

    async def _connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        with suppress(asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                method, path, _version = first.split()
                if method != "POST" and not path.endswith(".png"):
                    break
                body = await reader.readexactly(int(headers.get("content-length", 0)))
                call = Call(headers, json.loads(body or "{}"), path)
                reply = await self._choose(call)
                if reply.hang_up:
                    break
                try:
                    await self._send(call, reply, writer)
                except ConnectionError:
                    self.abandoned += 1
                    raise
        writer.close()

    async def _choose(self, call: Call) -> Reply:
        if self._record:
            self._calls.append(call)
        while self._held and (None in self._held or call.purpose in self._held):
            await asyncio.sleep(0.01)
        scripted = next((at for at, entry in enumerate(self._script) if entry[0] in (None, call.purpose)), None)
        may_repeat = scripted is None and self._if_reversed and self.respond is default_reply
        if may_repeat and (repeated := self._if_reversed.get((call.inside("student_answer"), *call.options))):
            return repeated
        reply = self.respond(call) if scripted is None else self._script.pop(scripted)[1]
        if isinstance(reply, str):
            return Reply(reply)
        if reply.top and len(call.options) > 1:
            self._if_reversed[call.inside("student_answer"), *reversed(call.options)] = reply
        return reply

    async def _send(self, call: Call, reply: Reply, writer: asyncio.StreamWriter) -> None:
        tokens = re.findall(r"\S+\s*|\s+", reply.text) if isinstance(reply.text, str) else reply.text
        usage = {"prompt_tokens": len(call.prompt) // 4, "completion_tokens": len(tokens)} if reply.usage else None
        start, pace = time.monotonic() + self._first_token + reply.delay, self._each_token + reply.token_delay

        async def reach(token: int) -> None:
            # Measured from the start, so that late wake-ups do not add up.
            due = start + token * pace
            if self._each_token and 0 < token < len(tokens):
                due += -due % self._each_token  # All streams keep one beat, so one wake-up serves them all.
            if (wait := due - time.monotonic()) > 0:
                await asyncio.sleep(wait)

        if reply.status != 200 or reply.raw is not None or not call.body.get("stream"):
            await reach(len(tokens))
            body = json.dumps(_whole(reply, tokens, usage)).encode() if reply.raw is None else reply.raw
            writer.write(_head(reply, "application/json", f"Content-Length: {len(body)}") + body)
            return
        unsent = _head(reply, "text/event-stream", "Transfer-Encoding: chunked")
        for at, token in enumerate(tokens):
            await reach(at)
            unsent += _token(token)
            if pace:
                writer.write(unsent)
                unsent = b""
                await writer.drain()
        await reach(len(tokens))
        if reply.finish_reason:
            unsent += _event(choices=[{"index": 0, "delta": {}, "finish_reason": reply.finish_reason}])
            if usage and "stream_options" in call.body:
                unsent += _event(choices=[], usage=usage)
            unsent += _chunk("[DONE]")
        writer.write(unsent + b"0\r\n\r\n")


def _whole(reply: Reply, tokens: list[str], usage: dict[str, int] | None) -> dict[str, Any]:
    text = "".join(tokens)
    if reply.status != 200:
        return {"error": {"message": text}}
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": reply.finish_reason}
    if reply.top:
        top = [{"token": token, "logprob": logprob} for token, logprob in reply.top.items()]
        choice["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
    return {"id": "mock", "object": "chat.completion", "model": "mock", "choices": [choice], "usage": usage}


def _head(reply: Reply, content_type: str, framing: str) -> bytes:
    extra = "".join(f"{name}: {value}\r\n" for name, value in reply.headers.items())
    return f"HTTP/1.1 {reply.status} Mock\r\nContent-Type: {content_type}\r\n{framing}\r\n{extra}\r\n".encode()


@lru_cache(maxsize=4096)
def _token(text: str) -> bytes:
    return _event(choices=[{"index": 0, "delta": {"content": text}, "finish_reason": None}])


def _event(**fields: Any) -> bytes:
    return _chunk(json.dumps({"id": "mock", "object": "chat.completion.chunk", "model": "mock", **fields}))


def _chunk(data: str) -> bytes:
    event = f"data: {data}\n\n".encode()
    return b"%x\r\n%b\r\n" % (len(event), event)


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve a mock model on a loopback port, and print its address.")
    parser.add_argument("--speed", choices=SPEEDS, default="instant")
    with MockModel(parser.parse_args().speed, record=False) as model, suppress(KeyboardInterrupt):
        print(model.url, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
