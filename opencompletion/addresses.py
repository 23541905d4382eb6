"""Where the site listens, and the names by which browsers reach it."""

import errno
import ipaddress
import socket
from dataclasses import dataclass

import psutil

# Containers, virtual machines and tunnels have addresses that a phone in the classroom cannot reach.
VIRTUAL_INTERFACES = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "tailscale", "wg")


class CannotListen(Exception):
    """The message names the cause and the fix."""


@dataclass(frozen=True)
class Address:
    host: str  # as the administrator gave it
    ip: ipaddress.IPv4Address | ipaddress.IPv6Address
    port: int

    @classmethod
    def claim(cls, host: str, port: int) -> "Address":
        """Check that the site can listen here. Port 0 asks for any free one."""
        host = host.strip("[]").lower()
        if not 0 <= port <= 65535:
            raise CannotListen(f"There is no port {port}. Choose one from 1024 to 65535.")
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            found = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
            with socket.socket(family) as trial:
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                trial.bind(found)
                return cls(host, ipaddress.ip_address(found[0]), trial.getsockname()[1])
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None)
            if code == errno.EADDRINUSE:
                cause = f"Port {port} is in use by another program. Stop that, or choose another with --port"
                raise CannotListen(f"{cause} (or `PORT=8123 make run`).") from None
            if code == errno.EACCES:
                raise CannotListen(f"This account may not use port {port}. Choose one from 1024 up.") from None
            raise CannotListen(
                f"“{host}” is not an address of this machine. Use --host 0.0.0.0 to let other devices in."
            ) from None

    def accepts(self) -> bool:
        try:
            socket.create_connection((self._local_name(), self.port), timeout=1).close()
        except OSError:
            return False
        return True

    @property
    def url(self) -> str:
        """For a browser on this machine."""
        return self._url(self._local_name())

    def network_urls(self) -> list[str]:
        """For other devices, likeliest first."""
        if self.ip.is_loopback:
            return []
        if not self.ip.is_unspecified:
            return [self._url(str(self.ip))]
        ips = machine_ips()
        usable = [ip for ip in ips if ":" not in ip or self.ip.version == 6]
        physical = [ip for ip in usable if not ips[ip].startswith(VIRTUAL_INTERFACES)]
        return [self._url(ip) for ip in sorted(physical or usable, key=lambda ip: ":" in ip)]

    def allowed_hosts(self) -> list[str]:
        names = [self.host, str(self.ip)]
        if not self.ip.is_loopback:
            name = socket.gethostname().lower()
            short = name.partition(".")[0]
            names += [name, short, f"{short}.local", *machine_ips()]
        return [bracketed(name) for name in dict.fromkeys(names)]

    def _local_name(self) -> str:
        if self.ip.is_unspecified:
            return "127.0.0.1" if self.ip.version == 4 else "::1"
        return str(self.ip)

    def _url(self, name: str) -> str:
        return f"http://{bracketed(name)}:{self.port}"


def bracketed(name: str) -> str:
    return f"[{name}]" if ":" in name else name


def machine_ips() -> dict[str, str]:
    """The addresses that other machines might reach, each with its interface."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    return {
        entry.address: interface
        for interface, entries in psutil.net_if_addrs().items()
        for entry in entries
        if interface in up and entry.family in (socket.AF_INET, socket.AF_INET6)
        if not (ip := ipaddress.ip_address(entry.address)).is_loopback and not ip.is_link_local
    }
