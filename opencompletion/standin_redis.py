"""fakeredis on the private Redis's socket, for a machine without redis-server."""

import socket
import sys
from pathlib import Path
from typing import Any

from fakeredis import TcpFakeServer


class Server(TcpFakeServer):
    # Unlike a TCP port, a socket in the data directory is closed to other accounts and known to every command.
    address_family = socket.AF_UNIX
    request_queue_size = 1024

    def get_request(self) -> tuple[socket.socket, Any]:
        connection, _ = super().get_request()
        # fakeredis writes without waiting, so a whole reply must fit.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**21)
        # It also tells clients apart by address, and those of a Unix socket have none.
        return connection, ("local", next(self.client_ids))


if __name__ == "__main__":
    Path(sys.argv[1]).unlink(missing_ok=True)
    Server(sys.argv[1]).serve_forever()  # type: ignore[arg-type]
