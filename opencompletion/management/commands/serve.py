import fcntl
import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from activities.llm import endpoints
from activities.llm.builtin import process as builtin
from opencompletion import health, serving
from opencompletion.addresses import Address
from opencompletion.supervisor import Child, Supervisor
from people import configuration


class Command(serving.ServingCommand):
    help = "Run the site: the web server, the workers, Redis and the built-in model."
    wants_builtin = False
    builtin_model: Child | None = None

    def handle(self, *args: Any, host: str, port: str, **options: Any) -> None:
        self.stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Under nohup, closing the terminal must not stop the site.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: self.stopping.set())
        with only_serve():
            address = serving.claim(host, port)
            supervisor = Supervisor(serving.environment(address))
            try:
                self.start(supervisor, address)
                while not self.stopping.wait(0.2):
                    supervisor.revive()
                    if configuration.is_due():
                        self.follow_settings(supervisor)
            finally:
                supervisor.stop()
        self.notice("OpenCompletion has stopped.")

    def start(self, supervisor: Supervisor, address: Address) -> None:
        if settings.PRIVATE_REDIS:
            # Whatever answers on an old socket is not ours.
            settings.REDIS_SOCKET.unlink(missing_ok=True)
            self.wait_for(supervisor.start("Redis", self.redis_command()), settings.REDIS_SOCKET.exists)
        elif fault := health.redis_fault():
            self.notice(f"Redis: {fault} Answers will wait until it is back.")
        serving.open_database()
        web = supervisor.start("The web server", serving.web_command(address))
        setup_path = serving.furnish()
        supervisor.start("The worker process", [sys.executable, "-m", "opencompletion", "work"])
        connections.close_all()
        self.wait_for(web, address.accepts)
        if self.stopping.is_set():
            return
        self.announce(address, setup_path)
        self.follow_settings(supervisor)

    def follow_settings(self, supervisor: Supervisor) -> None:
        """The built-in model holds gigabytes, so it runs only while there is no other."""
        configuration.refresh()
        if endpoints.uses_builtin() == self.wants_builtin:
            return
        self.wants_builtin = not self.wants_builtin
        if not self.wants_builtin:
            if self.builtin_model:
                supervisor.dismiss(self.builtin_model)
                self.builtin_model = None
        elif builtin.installed():
            command = builtin.command(settings.BUILTIN_MODEL_SOCKET, settings.BUILTIN_MODEL)
            self.builtin_model = supervisor.start("The built-in model", command)
        else:
            self.notice(f"There is no model, so typed answers will wait for one. {health.GET_A_MODEL}")

    def wait_for(self, child: Child, is_ready: Callable[[], bool]) -> None:
        while not is_ready() and not self.stopping.wait(0.02):
            if child.process.poll() is not None:
                raise CommandError(f"{child.name} could not start (status {child.process.returncode}).")

    def redis_command(self) -> list[str]:
        socket = str(settings.REDIS_SOCKET)
        if not (server := shutil.which("redis-server")):
            self.notice(f"redis-server is not installed, so fakeredis, which is slower, stands in. {health.GET_REDIS}")
            return [sys.executable, "-m", "opencompletion.standin_redis", socket]
        # No TCP port, and nothing on disk: the database has everything that matters.
        return [
            *(server, "--port", "0", "--unixsocket", socket, "--unixsocketperm", "700", "--save", ""),
            *("--dir", str(settings.SOCKET_DIR), "--logfile", "redis.log", "--loglevel", "warning"),
        ]

    def remarks(self) -> list[str]:
        return [f"Data is kept in {settings.DATA_DIR}", "Press Ctrl-C to stop."]


@contextmanager
def only_serve() -> Iterator[None]:
    with (settings.DATA_DIR / "serve.lock").open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.seek(0)
            raise CommandError(
                f"OpenCompletion is already running on {settings.DATA_DIR} (process {lock.read()}). "
                "Stop it first, or set OPENCOMPLETION_DATA_DIR to another folder."
            ) from None
        lock.truncate(0)
        lock.write(str(os.getpid()))
        lock.flush()
        yield
