"""The protocol, through the openai client, with a scripted network whose tokens are bytes."""

import tempfile
import threading
from functools import partial
from pathlib import Path

import httpx2
import numpy as np
import openai
import pytest

pytest.importorskip("onnxruntime", reason="the model extra is not installed")

from activities.llm.builtin import process
from activities.llm.builtin.completion import Completion
from activities.llm.builtin.process import Status
from activities.llm.builtin.scheduler import Job
from activities.llm.builtin.server import Server


class Bytes:
    end = 0

    def encode(self, messages):
        return list(messages[-1][1].encode() + b"\0")

    def decode(self, tokens):
        return bytes(tokens).replace(b"\0", b"").decode(errors="replace")


class Echo:
    def advance(self, tokens, limit):
        if tokens[:4] == list(b"boom"):
            raise MemoryError
        logits = np.zeros(256, np.float32)
        logits[tokens[len(tokens) - tokens.index(0) - 1]] = 100
        return logits


@pytest.fixture
def server():
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "socket", "echo") as server:
        server.begin = partial(Completion, Bytes(), Echo())
        server.status = Status("ready")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def client(server):
    http = httpx2.Client(transport=httpx2.HTTPTransport(uds=server.server_address))
    with openai.OpenAI(base_url="http://localhost/v1", api_key="none", http_client=http, max_retries=0) as client:
        yield client


@pytest.fixture
def ask(server, client):
    done = threading.Event()

    def work():
        while not done.is_set():
            server.scheduler.step()

    def ask(text, purpose="translate", **options):
        messages = [{"role": "user", "content": text}]
        return client.chat.completions.create(
            model="any", messages=messages, extra_headers={"X-Purpose": purpose}, **options
        )

    threading.Thread(target=work).start()
    yield ask
    done.set()
    server.scheduler.submit(Job("warm", iter([])))


def test_a_reply_has_usage_and_logprobs(ask):
    reply = ask("B or not", "classify", max_tokens=1, logprobs=True, top_logprobs=3)
    [choice] = reply.choices
    top = choice.logprobs.content[0].top_logprobs
    assert (choice.message.content, choice.finish_reason) == ("B", "length")
    assert (top[0].token, [round(each.logprob) for each in top]) == ("B", [0, -100, -100])
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens) == (9, 1)


@pytest.mark.parametrize("purpose", ["translate", "feedback"])
def test_a_stream_never_splits_a_character(ask, purpose):
    *chunks, last = ask("¡Sí! 很好 🙂", purpose, stream=True, stream_options={"include_usage": True})
    assert "".join(chunk.choices[0].delta.content for chunk in chunks) == "¡Sí! 很好 🙂"
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert (last.choices, last.usage.completion_tokens) == ([], 19)


@pytest.mark.parametrize(
    ("purpose", "text", "reply", "reason"),
    [
        ("feedback", "Yes. Pi is about 3.14. And there is more to say", "Yes. Pi is about 3.14.", "stop"),
        ("feedback", "Yes. Two things:\n1. Think hard about it", "Yes. Two things:\n1. Think", "length"),
        ("feedback", "很好。你答对了。我们继续下一题吧", "很好。你答对了。", "stop"),
        ("translate", "Yes. Pi is about 3.14. And there is more", "Yes. Pi is about 3.14. And t", "length"),
    ],
)
def test_only_prose_ends_early_near_its_cap(ask, purpose, text, reply, reason):
    [choice] = ask(text, purpose, max_tokens=28).choices
    assert (choice.message.content, choice.finish_reason) == (reply, reason)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        pytest.param("x" * 5000, {}, "context of 4096 tokens", id="long"),
        pytest.param("x" * 500_000, {}, "context of 4096 tokens", id="huge"),
        ("x", {"max_tokens": 0}, "max_tokens"),
        (None, {}, "messages.0.content"),
    ],
)
def test_a_bad_request_is_told_why(ask, text, options, cause):
    with pytest.raises(openai.BadRequestError, match=cause):
        ask(text, **options)


def test_a_failure_is_reported_and_the_next_request_is_served(ask):
    with pytest.raises(openai.InternalServerError, match="MemoryError"):
        ask("boom")
    with pytest.raises(openai.APIError, match="MemoryError"):
        list(ask("boom", stream=True))
    assert ask("fine").choices[0].message.content == "fine"


def test_progress_is_given_until_the_model_is_ready(server, ask, client):
    server.report(Status("downloading", 40, "echo"))
    assert process.status(Path(server.server_address)) == Status("downloading", 40, "echo")
    assert [model.id for model in client.models.list()] == ["echo"]
    with pytest.raises(openai.InternalServerError, match=r"503.*downloading 40%"):
        ask("hello")


def test_a_waiting_job_is_dropped_when_its_caller_leaves(server, client):
    with pytest.raises(openai.APITimeoutError):
        client.chat.completions.create(model="any", messages=[{"role": "user", "content": "x"}], timeout=0.05)
    for thread in threading.enumerate():
        if "process_request" in thread.name:
            thread.join(5)
    assert [job.cancelled for job in server.scheduler.texts] == [True]


def test_only_its_owner_can_use_the_socket(server):
    assert Path(server.server_address).stat().st_mode & 0o777 == 0o600
