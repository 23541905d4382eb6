"""Whether one short text follows from another, by a model that is fetched in the background when first wanted."""

import logging
import threading
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.conf import settings

logger = logging.getLogger(__name__)

LONGEST = 1000  # characters; more could not fit the model's tokens, so they are not tokenised
RETRY_SECONDS = 600


class Reading(NamedTuple):
    logits: np.ndarray  # of entailment, neutrality and contradiction
    verdict: np.ndarray  # the state that they were read from
    gist: np.ndarray  # the first text's mean state, two thirds of the way through the model


class Reader:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self.embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self.read = lru_cache(maxsize=4096)(self._read)

    def _read(self, premise: str, claim: str) -> Reading | None:
        """None if the two are too long to be read whole."""
        from activities.llm.builtin import deberta

        if len(premise) + len(claim) > LONGEST:
            return None
        first, second = (list(self.tokenizer.encode(text).ids) for text in (premise, claim))
        if len(ids := first + second[1:]) > deberta.MOST_TOKENS:
            return None
        logits, verdict, states = self.session.run(None, deberta.feed(self.embeddings[ids]))
        return Reading(logits[0, 0], verdict[0, 0], states[0, : len(first)].mean(axis=0))


_lock = threading.Lock()
_loaded: dict[str, Reader] = {}
_next_try: dict[str, float] = {}


def reader(*, wait: bool = False) -> Reader | None:
    """None while the model is missing. Only `wait` waits for a download."""
    name = settings.ENTAILMENT_MODEL
    with _lock:
        if name and name not in _loaded and (wait or time.monotonic() >= _next_try.get(name, 0)):
            _next_try[name] = time.monotonic() + RETRY_SECONDS
            if not _load(name, download=wait) and not wait:
                threading.Thread(target=_load, args=[name], kwargs={"download": True}, daemon=True).start()
    return _loaded.get(name)


def _load(name: str, *, download: bool) -> bool:
    try:
        from activities.llm.builtin import deberta, weights

        if download or weights.place(name).exists():
            _loaded[name] = Reader(weights.prepared(name, lambda status: None, deberta.convert))
    except Exception as error:  # these libraries' errors share no base class, and grading can do without them
        if download:
            logger.warning("Grading goes on without %s, which could not be loaded: %s", name, error)
    return name in _loaded
