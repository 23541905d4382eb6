"""A learner who plays as a browser does, and times what they see."""

import asyncio
import json
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

PATIENCE_SECONDS = 60


class BenchFailed(RuntimeError):
    """The site did not behave, so there is no figure to give."""


class Unsuitable(BenchFailed):
    """The site is fine, but the activity does not suit the scenario."""


@dataclass(frozen=True)
class Timing:
    """Seconds from sending an answer. None if the turn had no feedback, or no next question."""

    verdict: float
    first_feedback: float | None
    next_question: float | None


def cookie_header(cookies: dict[str, str]) -> str:
    return "; ".join(f"{name}={value}" for name, value in cookies.items())


class Learner:
    socket: ClientConnection

    def __init__(self, name: str, patience: float = PATIENCE_SECONDS) -> None:
        self.name = name
        self.patience = patience
        self.language = ""  # to ask for at the start of each run
        self.run: dict[str, Any] = {}
        self._http = requests.Session()
        self._http.trust_env = False  # no proxy
        self.room = ""
        self._kinds: dict[int, str] = {}
        self._last = 0  # every message up to this one has arrived
        self._pending: set[int] = set()
        self._first_text: dict[int, float] = {}
        self._answers: dict[str, str] = {}
        self._welcomed = False
        self._frame = ""

    @property
    def cookies(self) -> dict[str, str]:
        return {cookie.name: cookie.value or "" for cookie in self._http.cookies}

    async def join(self, site_url: str, join_path: str) -> None:
        await asyncio.to_thread(self._http.get, site_url + join_path, timeout=PATIENCE_SECONDS)
        self.room = await asyncio.to_thread(self._submit, site_url + join_path, name=self.name)
        await self._connect(site_url)

    async def come_back(self, site_url: str, room_path: str, cookies: dict[str, str]) -> None:
        """To a room that they have already, with the cookies of somebody signed in."""
        for name, value in cookies.items():
            self._http.cookies.set(name, value, domain=urlsplit(site_url).hostname)
        self.room = site_url + room_path
        await self._connect(site_url)

    async def _connect(self, site_url: str) -> None:
        self.socket = await connect(
            self.room.replace("http", "ws", 1).replace("/rooms/", "/ws/rooms/"),
            origin=Origin(site_url),
            additional_headers={"Cookie": cookie_header(self.cookies)},
            proxy=None,
            max_size=None,
            max_queue=None,  # As a browser does, it keeps reading, and so answers pings.
            ping_interval=None,  # A browser sends none.
            open_timeout=PATIENCE_SECONDS,
        )
        await self._sync()
        await self.until(lambda: bool(self.run), "the first question")

    async def get_ready(self) -> None:
        """Start again if the run has ended, and get past the welcome question. None of this is timed."""
        if self.run["ended"]:
            ended = self.run["id"]
            await asyncio.to_thread(self._submit, self.room + "again/")
            await self._sync()
            await self.until(lambda: self.run["id"] != ended, "a new run")
            self._welcomed = False
        if not self._welcomed and not self.run["ended"]:
            self._welcomed = True
            if self.language:
                await self._ask_for_language()
            if not self.run["ended"]:
                await self.answer()
        if self.run["ended"]:
            raise Unsuitable("It ends by its first answer, so it has no turn to time.")

    async def _ask_for_language(self) -> None:
        await self.answer(f"{self.language}, please ({uuid.uuid4()}) #set_language")
        if self.run["language"] != self.language:
            raise Unsuitable("Its first question does not let a learner choose a language.")

    async def send_answer(self, key: str, text: str = "") -> None:
        text = text or f"I think that it follows from what we were told, as I noted in {key}."
        await self.send(type="answer", key=key, text=text, run=self.run["id"], seen=self.run["revision"])

    async def outcome(self, key: str) -> None:
        await self.until(lambda: key in self._answers, "a verdict")

    async def hears(self, words: str) -> float:
        """When a message with these words in it arrived."""
        await self.until(lambda: words in self._frame, "a message")
        return time.perf_counter()

    async def answer(self, text: str = "") -> Timing:
        key, before, revision = str(uuid.uuid4()), self._last, self.run["revision"]
        sent = time.perf_counter()
        await self.send_answer(key, text)
        await self.outcome(key)
        if self._answers[key] == "unsure":  # Asked to say more, which happens once. The turn's time has both.
            del self._answers[key]
            key = str(uuid.uuid4())
            await self.send_answer(key, text)
            await self.outcome(key)
        verdict = time.perf_counter() - sent

        def posted(kind: str) -> list[int]:
            return [seq for seq in range(before + 1, self._last + 1) if self._kinds[seq] == kind]

        def over() -> bool:
            if (status := self._answers.get(key, "waiting")) not in ("waiting", "done"):
                raise BenchFailed(f"An answer to {self.run['step']} was {status}.")
            moved = status == "done" and self.run["revision"] != revision
            return moved and not self._pending and bool(self.run["ended"] or posted("question"))

        await self.until(over, f"the turn at {self.run['step']}")
        seconds = time.perf_counter() - sent
        del self._answers[key]
        first = min((self._first_text[seq] - sent for seq in posted("feedback")), default=None)
        return Timing(verdict, first, None if self.run["ended"] else seconds)

    def _submit(self, url: str, **fields: str) -> str:
        """Post a form, and load the page that it leads to. Gives that page's address."""
        if self.room and "csrftoken" not in self.cookies:
            self._http.get(self.room, timeout=PATIENCE_SECONDS)
        fields["csrfmiddlewaretoken"] = self._http.cookies.get("csrftoken") or ""
        response = self._http.post(url, fields, timeout=PATIENCE_SECONDS)
        if not (response.ok and response.history):
            raise BenchFailed(f"Posting to {url} gave HTTP {response.status_code}, not a room.")
        return response.url

    async def send(self, **fields: Any) -> None:
        await self.socket.send(json.dumps(fields))

    async def _sync(self) -> None:
        await self.send(type="sync", after=self._last)

    async def until(self, happened: Callable[[], bool], what: str) -> None:
        try:
            async with asyncio.timeout(self.patience):
                while not happened():
                    self._frame = str(await self.socket.recv())
                    await self._take(json.loads(self._frame))
        except TimeoutError:
            raise BenchFailed(f"{self.name} waited {self.patience} s for {what}.") from None

    async def _take(self, event: dict[str, Any]) -> None:
        if event["type"] == "refused":
            raise BenchFailed(f"The room refused an answer: {event['reason']}")
        if event["type"] == "tokens":
            self._first_text.setdefault(event["seq"], time.perf_counter())
        for message in event.get("messages", []):
            self._note(message)
        for key, status in event.get("answers", {}).items():
            if status != "waiting":  # the acknowledgement can arrive after the verdict
                self._answers[key] = status
        run = event.get("run")
        if run and (not self.run or (run["id"], run["revision"]) >= (self.run["id"], self.run["revision"])):
            self.run = run
        while self._last + 1 in self._kinds:
            self._last += 1
        if event.get("more") or (event.get("messages") and len(self._kinds) > self._last):
            await self._sync()

    def _note(self, message: dict[str, Any]) -> None:
        seq, kind = message["seq"], message["kind"]
        if kind == "notice" and self._kinds.get(seq) == "feedback":
            raise BenchFailed("Feedback could not be written.")
        if not message["pending"]:
            self._pending.discard(seq)
            self._first_text.setdefault(seq, time.perf_counter())
        elif seq not in self._kinds:
            self._pending.add(seq)
        self._kinds[seq] = kind
