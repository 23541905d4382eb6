"""Start the built-in model's process and ask how it is doing. Imports no model library."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from importlib.util import find_spec
from pathlib import Path
from socket import AF_UNIX
from socket import socket as Socket

LIBRARIES = ("onnxruntime", "onnx", "tokenizers", "safetensors", "ml_dtypes", "huggingface_hub", "jinja2")


class ModelUnavailable(RuntimeError):
    """The built-in model cannot be started; the message says why."""


@dataclass(frozen=True)
class Status:
    state: str  # downloading, preparing, loading, ready or failed
    percent: int | None = None
    detail: str = ""

    def __str__(self) -> str:
        percent = "" if self.percent is None else f" {self.percent}%"
        detail = f" ({self.detail})" if self.detail else ""
        return f"Built-in model: {self.state}{percent}{detail}"


def installed() -> bool:
    return all(find_spec(name) for name in LIBRARIES)


def command(socket: Path, model: str) -> list[str]:
    return [sys.executable, "-m", "activities.llm.builtin", f"--socket={socket}", f"--model={model}"]


def status(socket: Path) -> Status | None:
    """What the process on this socket is doing, or None if there is none."""
    with closing(HTTPConnection("localhost")) as connection:
        connection.sock = Socket(AF_UNIX)
        connection.sock.settimeout(5)
        try:
            connection.sock.connect(str(socket))
            connection.request("GET", "/status")
            return Status(**json.load(connection.getresponse()))
        except TimeoutError:
            # Loading the weights holds the interpreter's lock, so the process cannot answer.
            return Status("loading")
        except (OSError, HTTPException):
            return None


@contextmanager
def running(socket: Path, model: str) -> Iterator[None]:
    """Use the live process or start one, wait until it is ready, and stop only what was started."""
    child = None
    if status(socket) is None:
        if not installed():
            raise ModelUnavailable(
                'The built-in model is not installed. Run `pip install ".[model]"`, or set MODEL_ENDPOINT_1.'
            )
        child = subprocess.Popen(command(socket, model), stdin=subprocess.DEVNULL)
    try:
        _wait_until_ready(socket, child)
        yield
    finally:
        if child:
            child.terminate()
            child.wait()


def _wait_until_ready(socket: Path, child: subprocess.Popen[bytes] | None) -> None:
    shown = None
    while (now := status(socket)) is None or now.state != "ready":
        if now is None:
            if child is None or child.poll() is not None:
                raise ModelUnavailable("The built-in model stopped before it was ready.")
        elif now.state == "failed":
            raise ModelUnavailable(f"The built-in model could not start: {now.detail}")
        elif child is None and now != shown:  # our own child prints its progress itself
            print(now, file=sys.stderr)
            shown = now
        time.sleep(0.25)
