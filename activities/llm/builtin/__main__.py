"""python -m activities.llm.builtin --socket PATH [--model NAME_OR_FOLDER]"""

import argparse
import fcntl
import os
import signal
import sys
import threading
import time
from functools import partial
from pathlib import Path

from .chat import Chat
from .completion import Completion
from .network import Network
from .process import Status
from .server import Server
from .weights import DEFAULT_MODEL, DownloadFailed, prepared


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve the built-in model on a Unix socket.")
    parser.add_argument("--socket", type=Path, required=True)
    parser.add_argument("--model", help=f"a name on Hugging Face or a folder (default: {DEFAULT_MODEL})")
    arguments = parser.parse_args()
    # Nothing needs saving: downloads resume and conversion is atomic. So signals simply end the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, args=[os.getppid()], daemon=True).start()
    try:
        lock = Path(f"{arguments.socket}.lock").open("w")  # noqa: SIM115  (held until the process ends)
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        arguments.socket.unlink(missing_ok=True)
        server = Server(arguments.socket, arguments.model or DEFAULT_MODEL)
    except BlockingIOError:
        sys.exit(f"The built-in model is already running on {arguments.socket}.")
    except OSError as error:
        sys.exit(f"The built-in model cannot listen on {arguments.socket}: {error}")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        load(server)
    except Exception as error:
        # Stay up, so that the site can show the cause; starting again would only fail again.
        server.report(Status("failed", detail=f"{server.model}: {error}"))
    while True:
        server.scheduler.step()


def load(server: Server) -> None:
    pause = 5
    while True:
        try:
            folder = prepared(server.model, server.report)
            break
        except DownloadFailed as error:
            server.report(Status("failed", detail=f"{error}; trying again in {pause} s"))
            time.sleep(pause)
            pause = min(2 * pause, 300)
    server.report(Status("loading", detail=server.model))
    server.begin = partial(Completion, Chat(folder), Network(folder))
    server.report(Status("ready", detail=server.model))


def exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


if __name__ == "__main__":
    main()
