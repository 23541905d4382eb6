"""Whether one short text follows from another, by a model that is fetched in the background when first wanted."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.conf import settings

from activities.grading.fetching import Fetched

LONGEST = 1000  # characters; more could not fit the model's tokens, so they are not tokenised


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


def _load(name: str, download: bool) -> Reader | None:
    from activities.llm.builtin import deberta, weights

    if download or weights.place(name).exists():
        return Reader(weights.prepared(name, lambda status: None, deberta.convert))
    return None


_readers = Fetched(_load)


def reader(*, wait: bool = False) -> Reader | None:
    return _readers.get(settings.ENTAILMENT_MODEL, wait)
