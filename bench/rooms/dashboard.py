"""A teacher's live dashboard, which asks for news as static/js/live/watching.js does."""

import json
import threading
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode, urlsplit

from bench.rooms.learner import PATIENCE_SECONDS, BenchFailed, cookie_header

SECONDS_BETWEEN = 1


class Dashboard:
    def __init__(self, site_url: str, path: str, cookies: dict[str, str], students: int) -> None:
        self.waits: list[float] = []  # Seconds, for each request so far.
        self._host, self._path, self._students = urlsplit(site_url).netloc, path, students
        self._headers = {"Cookie": cookie_header(cookies)}

    def watch(self, delay: float, closed: threading.Event) -> None:
        """Blocks until `closed` is set, so it needs a thread."""
        stamp = ""
        # Far cheaper than requests, which matters on the server's own cores.
        with closing(HTTPConnection(self._host, timeout=PATIENCE_SECONDS)) as connection:
            while not closed.wait(delay):
                delay, start = SECONDS_BETWEEN, time.perf_counter()
                try:
                    connection.request("GET", f"{self._path}?{urlencode({'stamp': stamp})}", headers=self._headers)
                    response = connection.getresponse()
                    body = response.read()
                except (OSError, HTTPException) as error:
                    raise BenchFailed(f"A dashboard got no reply: {error!r}") from None
                self.waits.append(time.perf_counter() - start)
                if response.status == 200:
                    news = json.loads(body)
                    stamp = news["stamp"]
                    if len(news["rows"]) != self._students:
                        raise BenchFailed(f"A dashboard showed {len(news['rows'])} of {self._students} students.")
                elif response.status != 204:
                    raise BenchFailed(f"A dashboard got HTTP {response.status}.")
