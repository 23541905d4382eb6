"""Times `make run` until the first page, on this checkout and a scratch data directory: python -m bench.startup"""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from bench.mock_model import MockModel
from bench.table import Figure, Target, show
from opencompletion.launch import SETTINGS, START_SECONDS, LaunchFailed

CHECKOUT = Path(__file__).resolve().parent.parent
TARGET = Target("none", 5)
ROUNDS = 3


def _has_page(port: int) -> bool:
    with closing(HTTPConnection("127.0.0.1", port, timeout=START_SECONDS)) as site, suppress(OSError, HTTPException):
        site.request("GET", "/")
        return site.getresponse().status == 200
    return False


def _seconds(env: dict[str, str]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command, start = ["make", "run", "HOST=127.0.0.1", f"PORT={port}"], time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, cwd=CHECKOUT, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as make,
    ):
        try:
            while not _has_page(port):
                if make.poll() is not None or time.perf_counter() - start > START_SECONDS:
                    log.seek(0)
                    raise LaunchFailed(f"make run served no page:\n{log.read()[-3000:]}")
                time.sleep(0.02)
            return time.perf_counter() - start
        finally:
            make.terminate()


def figures() -> Iterator[Figure]:
    if not (CHECKOUT / "Makefile").is_file():
        raise LaunchFailed("This is not a checkout, so it has no `make run`.")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    new, kept = [], []
    with MockModel() as model:
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as folder:
                # Empty, not absent, so that a .env file cannot lead it to a real site's data.
                env = inherited | model.env | {"OPENCOMPLETION_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}
                new.append(_seconds(env))
                kept.append(_seconds(env))
    yield Figure("first page, with no database yet (s)", new, TARGET)
    yield Figure("first page, on later starts (s)", kept, TARGET)


if __name__ == "__main__":
    show(figures())
