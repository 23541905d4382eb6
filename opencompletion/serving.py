"""What `serve` and `web` share: an address, a web server to put there, and a site that is ready for it."""

import os
import resource
import sys
from contextlib import suppress

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from opencompletion import secret_key
from opencompletion.addresses import Address, CannotListen
from opencompletion.launch import RUNNING, python_env
from people import configuration
from people.database import prepare
from people.setup import first_admin_path

LARGEST_SOCKET_MESSAGE = 256 * 1024
OPEN_FILES = 10240  # Each learner holds a socket, and macOS starts a program with room for 256.


class ServingCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in other devices on the network")
        parser.add_argument("--port", default="8000", help="0 takes any free port (default: 8000)")

    def announce(self, address: Address, setup_path: str | None) -> None:
        behind_proxy = settings.SECURE_SSL_REDIRECT
        reach = [f"Public address: {settings.NETWORK_URL}"] if behind_proxy else self.reach(address)
        lines = ["", f"{RUNNING} {address.url}", *(f"  {line}" for line in [*reach, *self.remarks()])]
        if setup_path:
            url = settings.NETWORK_URL if behind_proxy else address.url
            lines += ["", "Create the first administrator with this one-time link:", f"  {url}{setup_path}"]
        self.stdout.write("\n".join(lines) + "\n\n")
        self.stdout.flush()

    def reach(self, address: Address) -> list[str]:
        if address.ip.is_loopback:
            return ["Only this computer can reach it. To let a class in: --host 0.0.0.0 (make run HOST=0.0.0.0)"]
        return [f"On other devices: {url}" for url in address.network_urls()]

    def remarks(self) -> list[str]:
        raise NotImplementedError

    def notice(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)


def claim(host: str, port: str) -> Address:
    if not str(port).isdecimal():
        raise CommandError(f"The port must be a number such as 8000, not “{port}”.")
    _allow_open_files()
    try:
        return Address.claim(host, int(port))
    except CannotListen as error:
        raise CommandError(error) from None


def environment(address: Address) -> dict[str, str]:
    return {
        **os.environ,
        **python_env(),
        "ALLOWED_HOSTS": ",".join([*settings.ALLOWED_HOSTS, *address.allowed_hosts()]),
        "OPENCOMPLETION_NETWORK_URL": settings.NETWORK_URL or next(iter(address.network_urls()), ""),
    }


def open_database() -> None:
    prepare()
    if fault := secret_key.fault():
        raise CommandError(fault)
    configuration.refresh()


def furnish() -> str | None:
    """Load the samples. Gives the path that creates the first administrator, if there is none."""
    # Imported only now, so that `serve` can have the web server loading on another core.
    from activities.publishing import load_samples
    from mastery import samples

    load_samples()
    samples.load()
    return first_admin_path()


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


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
