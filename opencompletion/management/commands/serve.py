import fcntl
import os
import resource
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connections

from activities.llm import endpoints
from activities.llm.builtin import process as builtin
from opencompletion import health
from opencompletion.addresses import Address, CannotListen
from opencompletion.launch import RUNNING, python_env
from opencompletion.supervisor import Child, Supervisor
from people import configuration
from people.database import prepare
from people.setup import first_admin_path

LARGEST_SOCKET_MESSAGE = 256 * 1024
OPEN_FILES = 10240  # Each learner holds a socket, and macOS starts a program with room for 256.


class Command(BaseCommand):
    help = "Run the site: the web server, the workers, Redis and the built-in model."
    requires_system_checks = []
    wants_builtin = False
    builtin_model: Child | None = None

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in other devices on the network")
        parser.add_argument("--port", default="8000", help="0 takes any free port (default: 8000)")

    def handle(self, *args: Any, host: str, port: str, **options: Any) -> None:
        if not str(port).isdecimal():
            raise CommandError(f"The port must be a number such as 8000, not “{port}”.")
        self.stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Under nohup, closing the terminal must not stop the site.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: self.stopping.set())
        allow_open_files()
        with only_serve():
            try:
                address = Address.claim(host, int(port))
            except CannotListen as error:
                raise CommandError(error) from None
            hosts = ",".join([*settings.ALLOWED_HOSTS, *address.allowed_hosts()])
            network_url = settings.NETWORK_URL or next(iter(address.network_urls()), "")
            reached = {"ALLOWED_HOSTS": hosts, "OPENCOMPLETION_NETWORK_URL": network_url}
            supervisor = Supervisor({**os.environ, **python_env(), **reached})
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
        prepare()
        configuration.refresh()
        web = supervisor.start("The web server", web_command(address))
        # Imported only now, while the web server loads on another core.
        from activities.publishing import load_samples
        from mastery import samples

        load_samples()
        samples.load()
        supervisor.start("The worker process", [sys.executable, "-m", "opencompletion", "work"])
        setup_path = first_admin_path()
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

    def announce(self, address: Address, setup_path: str | None) -> None:
        lines = ["", f"{RUNNING} {address.url}", *(f"  On other devices: {url}" for url in address.network_urls())]
        if address.ip.is_loopback:
            lines.append("  Only this computer can reach it. To let a class in: --host 0.0.0.0 (make run HOST=0.0.0.0)")
        lines += [f"  Data is kept in {settings.DATA_DIR}", "  Press Ctrl-C to stop."]
        if setup_path:
            lines += ["", "Create the first administrator with this one-time link:", f"  {address.url}{setup_path}"]
        self.stdout.write("\n".join(lines) + "\n\n")
        self.stdout.flush()

    def notice(self, text: str) -> None:
        print(text, file=sys.stderr)


def web_command(address: Address) -> list[str]:
    interface = str(address.ip).replace(":", r"\:")
    return [
        *(sys.executable, "-m", "daphne", "--verbosity", "0", "--no-server-name"),
        # Twisted's own backlog of 50 is fewer than a class arriving at once.
        *("--endpoint", f"tcp:port={address.port}:interface={interface}:backlog=1024"),
        f"--websocket-max-message-size={LARGEST_SOCKET_MESSAGE}",
        f"--websocket-max-frame-size={LARGEST_SOCKET_MESSAGE}",
        "opencompletion.asgi:application",
    ]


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


def allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
