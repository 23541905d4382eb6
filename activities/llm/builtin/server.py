"""The OpenAI chat protocol over HTTP on a Unix socket."""

import json
import os
import socket
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from queue import Empty
from socketserver import ThreadingUnixStreamServer
from typing import Any

from pydantic import ValidationError

from .completion import Completion, Piece, PromptTooLong, Request
from .process import Status
from .scheduler import Job, Scheduler

MAX_BODY_BYTES = 2**22
POLL_SECONDS = 0.25


class Server(ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 512
    begin: Callable[[Request, str], Completion]  # set once the weights are loaded

    def __init__(self, path: Path, model: str) -> None:
        self.model = model
        self.status = Status("loading")
        self.scheduler = Scheduler()
        mask = os.umask(0o177)
        try:
            super().__init__(str(path), Handler)
        finally:
            os.umask(mask)

    def report(self, status: Status) -> None:
        def headline(status: Status) -> tuple[str, int, str]:
            return status.state, (status.percent or 0) // 5, status.detail

        if headline(status) != headline(self.status):
            print(status, file=sys.stderr, flush=True)
        self.status = status


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"

    def handle(self) -> None:
        with suppress(ConnectionError):
            self.handle_one_request()

    def log_message(self, format: str, *args: Any) -> None:
        """The gateway logs each call."""

    def do_GET(self) -> None:
        if self.path == "/status":
            self._json(200, asdict(self.server.status))
        elif self.path == "/v1/lines":
            self._json(200, self.server.scheduler.lines())
        elif self.path == "/v1/models":
            model = {"id": self.server.model, "object": "model", "created": 0, "owned_by": "built-in"}
            self._json(200, {"object": "list", "data": [model]})
        else:
            self._error(404, "not_found", "There is no such route.")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            return self._error(413, "body_too_large", f"Send a Content-Length of at most {MAX_BODY_BYTES} bytes.")
        body = self.rfile.read(int(length))
        if self.path != "/v1/chat/completions":
            return self._error(404, "not_found", "There is no such route.")
        if self.server.status.state != "ready":
            return self._error(503, "model_not_ready", str(self.server.status))
        try:
            completion = self.server.begin(Request.model_validate_json(body), self.headers.get("X-Purpose", ""))
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, each['loc'])) or 'body'}: {each['msg']}" for each in error.errors())
            return self._error(400, "invalid_request", "; ".join(problems))
        except PromptTooLong as error:
            return self._error(400, "context_length_exceeded", str(error))
        job = Job(completion.purpose, completion.steps(), **completion.request.metadata.model_dump())
        self.server.scheduler.submit(job)
        try:
            return (self._stream if completion.request.stream else self._reply)(completion, self._pieces(job))
        finally:
            job.cancelled = True

    def _pieces(self, job: Job) -> Iterator[Piece | Exception | None]:
        """The job's pieces up to the last, or its failure, and None from time to time while it waits."""
        while True:
            with suppress(BlockingIOError):
                if not self.connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT):
                    raise ConnectionAbortedError
            try:
                piece = job.results.get(timeout=POLL_SECONDS)
            except Empty:
                yield None
                continue
            yield piece
            if isinstance(piece, Exception) or piece.finish_reason:
                return

    def _reply(self, completion: Completion, pieces: Iterator[Piece | Exception | None]) -> None:
        whole = Piece()
        for piece in filter(None, pieces):
            if isinstance(piece, Exception):
                return self._json(500, _failure(piece))
            whole = Piece(whole.text + piece.text, whole.logprobs + piece.logprobs, piece.finish_reason)
        envelope = self._envelope("chat.completion")
        return self._json(200, {**envelope, "choices": [_choice("message", whole)], "usage": _usage(completion)})

    def _stream(self, completion: Completion, pieces: Iterator[Piece | Exception | None]) -> None:
        self._headers(200, "text/event-stream")
        envelope = self._envelope("chat.completion.chunk")
        for piece in pieces:
            if piece is None:
                self.wfile.write(b": waiting\n\n")  # keeps the caller's read from timing out in the queue
            elif isinstance(piece, Exception):
                self._event(_failure(piece))
            else:
                self._event({**envelope, "choices": [_choice("delta", piece)]})
        if completion.request.stream_options.include_usage:
            self._event({**envelope, "choices": [], "usage": _usage(completion)})
        self.wfile.write(b"data: [DONE]\n\n")

    def _envelope(self, kind: str) -> dict[str, Any]:
        return {"id": uuid.uuid4().hex, "object": kind, "created": int(time.time()), "model": self.server.model}

    def _headers(self, code: int, content_type: str) -> None:
        self.send_response(code)
        self.send_header("Content-Type", content_type)
        self.send_header("Connection", "close")
        self.end_headers()

    def _event(self, data: dict[str, Any]) -> None:
        self.wfile.write(f"data: {json.dumps(data)}\n\n".encode())

    def _json(self, code: int, data: dict[str, Any]) -> None:
        self._headers(code, "application/json")
        self.wfile.write(json.dumps(data).encode())

    def _error(self, status: int, code: str, message: str) -> None:
        self._json(status, {"error": {"code": code, "message": message}})


def _choice(key: str, piece: Piece) -> dict[str, Any]:
    return {
        "index": 0,
        key: {"role": "assistant", "content": piece.text},
        "logprobs": {"content": piece.logprobs} if piece.logprobs else None,
        "finish_reason": piece.finish_reason,
    }


def _usage(completion: Completion) -> dict[str, int]:
    prompt, reply = len(completion.prompt), len(completion.reply)
    return {"prompt_tokens": prompt, "completion_tokens": reply, "total_tokens": prompt + reply}


def _failure(error: Exception) -> dict[str, Any]:
    return {"error": {"code": "model_failed", "message": f"The built-in model failed: {error!r}"}}
