"""A small model that is fetched in the background when it is first wanted. Grading does without it meanwhile."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

logger = logging.getLogger(__name__)

RETRY_SECONDS = 600
Model = TypeVar("Model")


class Fetched(Generic[Model]):
    def __init__(self, load: Callable[[str, bool], Model | None]) -> None:
        """`load` is given a name, and whether it may download."""
        self.load = load
        self.lock = threading.Lock()
        self.loaded: dict[str, Model] = {}
        self.next_try: dict[str, float] = {}
        self.downloads: dict[str, threading.Thread] = {}

    def get(self, name: str, wait: bool) -> Model | None:
        """None while the model is missing. Only `wait` waits for a download."""
        with self.lock:
            if name and name not in self.loaded and time.monotonic() >= self.next_try.get(name, 0):
                self.next_try[name] = time.monotonic() + RETRY_SECONDS
                if not self._try(name, download=False):
                    self.downloads[name] = threading.Thread(target=self._try, args=[name, True], daemon=True)
                    self.downloads[name].start()
        if wait and name in self.downloads:
            self.downloads[name].join()  # Outside the lock, or grading would wait too.
        return self.loaded.get(name)

    def _try(self, name: str, download: bool) -> bool:
        try:
            if (model := self.load(name, download)) is not None:
                self.loaded[name] = model
        except Exception as error:  # these libraries' errors share no base class
            if download:
                logger.warning("Grading goes on without %s, which could not be loaded: %s", name, error)
        return name in self.loaded
