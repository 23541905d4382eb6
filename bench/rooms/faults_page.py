"""A room's page without the drawing: line.js, transcript.js and room.js, rule for rule, and no cleverer."""

import asyncio
import itertools
import json
import random
import re
import uuid
from collections import defaultdict
from contextlib import suppress
from typing import Any

import requests
from websockets import WebSocketException
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

SILENCE_SECONDS = 10
TICK_SECONDS = 3
IDLE_TICKS = 10
GAP_SECONDS = 0.2
LOAD_SECONDS = 30
FIRST_UPDATE = re.compile(r'<script id="first-update" type="application/json">(.*?)</script>', re.DOTALL)
Frame = dict[str, Any]


class Transcript:
    def __init__(self, after: int) -> None:
        self.last = after
        self.shown: dict[int, Frame] = {}
        self.pending: set[int] = set()
        self.ahead: set[int] = set()

    @property
    def settled(self) -> int:
        return min([self.last, *(seq - 1 for seq in self.pending)])

    def put(self, message: Frame) -> None:
        seq, amendment = message["seq"], message["amendment"]
        if seq <= self.last or seq in self.ahead:
            old = self.shown.get(seq)
            if not old or not (amendment > old["amendment"] or (seq in self.pending and amendment == old["amendment"])):
                return
        else:
            self.ahead.add(seq)
        while self.last + 1 in self.ahead:
            self.last += 1
            self.ahead.remove(self.last)
        (self.pending.add if message["pending"] else self.pending.discard)(seq)
        self.shown[seq] = message


class Page:
    """One tab. `unsent` outlives a load, as sessionStorage does."""

    def __init__(self, site_url: str) -> None:
        self.site_url, self.address = site_url, ""
        self.http = requests.Session()
        self.http.trust_env = False  # no proxy
        self.unsent: Frame | None = None
        self.socket: ClientConnection | None = None
        self.scripts: list[asyncio.Task[None]] = []
        # For whoever is watching. The page itself decides nothing by these.
        self.changed = asyncio.Event()
        self.statuses: dict[str, str] = {}
        self.places: dict[str, set[int]] = defaultdict(set)  # where each answer has been shown, by key

    async def submit(self, url: str, **fields: str) -> bool:
        """Send a form, and open the room that it leads to. False if an error page came instead."""
        await self.close()
        try:
            response = await asyncio.to_thread(self._post, url, fields)
        except requests.RequestException:
            return False
        if not (found := FIRST_UPDATE.search(response.text)):
            return False
        first = json.loads(found[1])
        self.address, self.transcript = response.url, Transcript(first["after"])
        self.run: Frame = {}
        self.newest: Frame = {}
        self.amendment, self.trouble = 0, False
        await self._update(first)
        self.scripts += [asyncio.create_task(self._stay_connected()), asyncio.create_task(self._tick())]
        return True

    def _post(self, url: str, fields: dict[str, str]) -> requests.Response:
        if "csrftoken" not in self.http.cookies:
            self.http.get(url, timeout=LOAD_SECONDS)
        token = self.http.cookies.get("csrftoken") or ""
        return self.http.post(url, fields | {"csrfmiddlewaretoken": token}, timeout=LOAD_SECONDS)

    async def close(self) -> None:
        scripts, self.scripts = self.scripts, []
        for script in scripts:
            script.cancel()
        for script in scripts:
            with suppress(asyncio.CancelledError):
                await script

    async def answer(self, words: str) -> str:
        """Gives the answer's key, which is also in its text."""
        key = str(uuid.uuid4())
        asked = {"run": self.run["id"], "seen": self.run["revision"]}
        self.unsent = {"type": "answer", "key": key, "text": f"{words} {key}", **asked}
        await self._send(self.unsent)
        return key

    async def _stay_connected(self) -> None:
        failures = 0
        while True:
            with suppress(OSError, WebSocketException):  # which includes the watchdog's TimeoutError
                socket = await connect(
                    self.address.replace("http", "ws", 1).replace("/rooms/", "/ws/rooms/"),
                    origin=Origin(self.site_url),
                    additional_headers={"Cookie": "; ".join(f"{each.name}={each.value}" for each in self.http.cookies)},
                    proxy=None,
                    max_size=None,
                    # A browser neither gives up on a handshake nor pings.
                    open_timeout=None,
                    ping_interval=None,
                )
                failures = 0
                await self._listen(socket)
            await asyncio.sleep(min(4, 0.3 * 2**failures) * random.uniform(0.5, 1))
            failures += 1

    async def _listen(self, socket: ClientConnection) -> None:
        try:
            async with asyncio.timeout(None) as self.watchdog:
                self.socket = socket
                await self._catch_up()
                async for data in socket:
                    self.watchdog.reschedule(None)
                    await self._hear(json.loads(data))
        finally:
            self.socket = None
            socket.transport.abort()

    async def _send(self, request: Frame) -> None:
        if self.socket and not self.watchdog.expired():
            if self.watchdog.when() is None:
                self.watchdog.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
            with suppress(WebSocketException):
                await self.socket.send(json.dumps(request))

    async def _hear(self, frame: Frame) -> None:
        match frame["type"]:
            case "update":
                await self._update(frame)
            case "missed":
                await self._catch_up()
            case "trouble":
                self.trouble = True
            case "refused" if self.unsent and frame.get("key") == self.unsent["key"]:
                self.statuses[self.unsent["key"]] = "refused"
                self.unsent = None
        self.changed.set()

    async def _update(self, frame: Frame) -> None:
        messages, answers = frame.get("messages", []), frame.get("answers", {})
        self.amendment = frame.get("amendment", self.amendment)
        for message in messages:
            self.transcript.put(message)
        self._watch(messages, answers)
        status = self.unsent and answers.get(self.unsent["key"])
        if status and (messages or status != "waiting"):
            self.unsent = None
        self.trouble = self.trouble and bool(self.unsent)
        if (run := frame.get("run")) and (not self.newest or _age(run) > _age(self.newest)):
            self.newest = run
        if not self.transcript.ahead:
            self.run = self.newest
        if frame.get("more"):
            await self._sync(messages[-1]["seq"])
        elif self.transcript.ahead:
            self.scripts.append(asyncio.create_task(self._fill_gap()))

    def _watch(self, messages: list[Frame], answers: dict[str, str]) -> None:
        for key, status in answers.items():
            self.places[key] |= {each["seq"] for each in messages if each["kind"] == "answer" and key in each["html"]}
            if self.statuses.get(key, "waiting") == "waiting":  # The acknowledgement can arrive after the verdict.
                self.statuses[key] = status

    async def _fill_gap(self) -> None:
        await asyncio.sleep(GAP_SECONDS)
        if self.transcript.ahead:
            await self._sync(self.transcript.settled)

    async def _sync(self, after: int) -> None:
        await self._send({"type": "sync", "after": after, "amendment": self.amendment})

    async def _catch_up(self) -> None:
        await self._sync(self.transcript.settled)
        if self.unsent:
            await self._send(self.unsent)

    @property
    def is_waiting(self) -> bool:
        return bool(self.unsent or self.transcript.pending or self.transcript.ahead)

    async def _tick(self) -> None:
        for ticks in itertools.count(1):
            await asyncio.sleep(TICK_SECONDS)
            if ticks % IDLE_TICKS == 0 or self.is_waiting or self.trouble:
                await self._catch_up()


def _age(run: Frame) -> tuple[int, int]:
    return run["id"], run["revision"]
