"""A loopback stand-in for Unsandbox. It checks signatures, and runs programs in the local sandbox.

    with MockUnsandbox() as service:
        launched(service.env)                                 # or set the same names on Django's settings
        service.script("POST", RATE_LIMITED, Reply(500))      # the next replies; after them it behaves again
        service.calls("POST")[0].body

As a process, `python -m bench.mock_unsandbox` prints its settings and serves until stopped.
"""

import base64
import hmac
import json
import mimetypes
import os
import secrets
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import unquote

import django

from codeexec import local
from codeexec.local import compiling, toolchains
from codeexec.programs import Cancelled, Program, Result, Unavailable

PUBLIC_KEY, SECRET_KEY = "unsb-pk-test0-test0-test0-test0", "unsb-sk-test0-test0-test0-test0"
FIELDS = {"language", "code", "env", "ttl", "network_mode", "return_artifact", "input_files"}


@dataclass(frozen=True)
class Reply:
    status: int = 200  # 0 closes the connection without a word
    body: dict[str, Any] | bytes = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    held: bool = False  # not sent until `release` is set


def refusal(status: int, error: str, message: str, **more: int) -> Reply:
    return Reply(status, {"error": error, "message": message, **more})


DROPPED = Reply(0)
NOT_FOUND = refusal(404, "not_found", "No such job")
SERVER_ERROR = Reply(502, b"<h1>Bad gateway</h1>")
RATE_LIMITED = refusal(429, "rate_limit_exceeded", "Too many requests")
TOO_MANY_RUNS = refusal(429, "concurrency_limit_reached", "Too many runs", active_executions=1, concurrency_limit=1)


@dataclass(frozen=True)
class Call:
    route: str  # "POST", "GET" or "DELETE" for jobs, or "languages"
    path: str
    headers: dict[str, str]
    body: dict[str, Any]


class MockUnsandbox:
    def __init__(self) -> None:
        self.at_once = False  # answer a POST with the finished result, in place of a job
        self.clock_ahead = 0
        self.release = threading.Event()
        self.jobs: dict[str, dict[str, Any]] = {}
        self.runs: dict[str, tuple[threading.Thread, threading.Event]] = {}
        self._calls: list[Call] = []
        self._scripts: dict[str, deque[Reply]] = defaultdict(deque)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.env = {
            "UNSANDBOX_URL": f"http://127.0.0.1:{self._server.server_port}",
            "UNSANDBOX_PUBLIC_KEY": PUBLIC_KEY,
            "UNSANDBOX_SECRET_KEY": SECRET_KEY,
        }

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.release.set()
        self._server.shutdown()
        self._server.server_close()
        for thread, cancel in list(self.runs.values()):
            cancel.set()
            thread.join()

    def script(self, route: str, *replies: Reply) -> None:
        self._scripts[route].extend(replies)

    def calls(self, route: str) -> list[Call]:
        return [call for call in self._calls if call.route == route]

    def answer(self, method: str, path: str, headers: dict[str, str], body: bytes) -> Reply:
        call = Call("languages" if path == "/languages" else method, path, headers, json.loads(body or b"{}"))
        self._calls.append(call)
        timestamp = headers.get("x-timestamp", "")
        signed = hmac.digest(SECRET_KEY.encode(), ":".join([timestamp, method, path, body.decode()]).encode(), "sha256")
        if headers.get("authorization") != f"Bearer {PUBLIC_KEY}" or headers.get("x-signature") != signed.hex():
            return refusal(401, "unauthorized", "Invalid credentials")
        if not timestamp.isdecimal() or abs(int(timestamp) - time.time() - self.clock_ahead) > 300:
            return refusal(401, "unauthorized", "Request timestamp expired")
        with suppress(IndexError):
            return self._scripts[call.route].popleft()
        if call.route == "languages":
            return Reply(body={"languages": local.languages()})
        if (method, path) == ("POST", "/execute"):
            return self._start(call)
        job = unquote(path.removeprefix("/jobs/"))
        if job not in self.jobs:
            return NOT_FOUND
        if method == "DELETE":
            self.runs[job][1].set()
            return Reply(body=b"")
        return Reply(body=self.jobs[job])

    def _start(self, call: Call) -> Reply:
        asked = call.body
        if asked.get("language") not in local.languages():
            return refusal(400, "invalid_request", "Unsupported language")
        if (
            call.headers.get("content-type") != "application/json"
            or not {"code"} <= set(asked) <= FIELDS
            or asked.get("ttl", 60) not in range(1, 901)
            or asked.get("network_mode", "zerotrust") not in ("zerotrust", "semitrusted")
        ):
            return refusal(400, "invalid_request", "Not a request that the protocol describes")
        job, cancel = f"job_{secrets.token_hex(6)}", threading.Event()
        self.jobs[job] = {"job_id": job, "status": "running"}
        thread = threading.Thread(target=lambda: self.jobs.update({job: {"job_id": job} | _run(asked, cancel)}))
        thread.start()
        self.runs[job] = (thread, cancel)
        if not self.at_once:
            return Reply(body={"job_id": job, "status": "pending"})
        thread.join()
        return Reply(body=self.jobs[job])


def _run(asked: dict[str, Any], cancel: threading.Event) -> dict[str, Any]:
    """The network stays off, whatever was asked."""
    options = {"env": asked.get("env", {}), "ttl": asked.get("ttl", 60), "artifacts": asked.get("return_artifact")}
    files = {each["filename"]: base64.b64decode(each["content"]) for each in asked.get("input_files", [])}
    try:
        result = _execute(Program(asked["language"], asked["code"], **options), files, cancel.is_set)
    except Unavailable as error:
        return {"status": "failed", "error": str(error)}
    artifacts = [
        {
            "filename": each.name,
            "mime_type": mimetypes.guess_type(each.name)[0] or "application/octet-stream",
            "content_base64": base64.b64encode(each.data).decode(),
            "size": len(each.data),
        }
        for each in result.artifacts
    ]
    plain = {name: getattr(result, name) for name in ("status", "stdout", "stderr", "exit_code", "error")}
    return plain | {"success": result.exit_code == 0, "total_time_ms": result.seconds * 1000, "artifacts": artifacts}


def _execute(program: Program, files: dict[str, bytes], cancelled: Cancelled) -> Result:
    """A local run, with more files in its folder, which is also its /tmp."""
    if files and (toolchain := toolchains.find(program.language)):
        if not toolchain.recipe.compile:
            return local._run(program, toolchain, local._sources(program) | files, cancelled)
        built = compiling.build(program.language, program.code, toolchain, cancelled)
        if compiling.succeeded(built):
            return local._run(program, toolchain, {**built.kept, **files}, cancelled)
    return local.execute(program, cancelled)


def _handler(service: MockUnsandbox) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            headers = {name.lower(): value for name, value in self.headers.items()}
            sent = self.rfile.read(int(headers.get("content-length", 0)))
            reply = service.answer(self.command, self.path, headers, sent)
            if reply.held:
                service.release.wait()
            if not reply.status:
                return
            body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self.send_response(reply.status)
            for name, value in {"Content-Length": str(len(body)), **reply.headers}.items():
                self.send_header(name, value)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)

        do_GET = do_POST = do_DELETE = respond

        def log_message(self, *_: object) -> None:
            pass

    return Handler


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
    django.setup()
    with MockUnsandbox() as service, suppress(KeyboardInterrupt):
        print("\n".join(f"{name}={value}" for name, value in service.env.items()), flush=True)
        threading.Event().wait()
