"""Sentences as vectors, from a small model that is fetched in the background when it is first wanted."""

import logging
import threading
import time
from functools import lru_cache
from pathlib import Path

import numpy as np
from django.conf import settings

import activities.llm.builtin  # noqa: F401  (turns the libraries' telemetry off)

logger = logging.getLogger(__name__)

FILES = ["tokenizer.json", "onnx/model_quantized.onnx"]
LONGEST = 2000  # characters; the tokenizer keeps fewer still
RETRY_SECONDS = 600


class Encoder:
    def __init__(self, tokenizer: str, network: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(tokenizer).compile()
        self.vector = lru_cache(maxsize=8192)(self._vector)

    def _vector(self, text: str) -> np.ndarray:
        # One text at a time: in 8 bits, a batch's other texts would change the result.
        encoded = self.tokenizer.encode(text[:LONGEST])
        ids = np.array([encoded.ids[: sum(encoded.attention_mask)]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self.session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


_lock = threading.Lock()
_loaded: dict[str, Encoder] = {}
_next_try: dict[str, float] = {}


def encoder(*, wait: bool = False) -> Encoder | None:
    """None while the model is missing. Only `wait` waits for a download."""
    name = settings.EMBEDDING_MODEL
    with _lock:
        if name and name not in _loaded and (wait or time.monotonic() >= _next_try.get(name, 0)):
            _next_try[name] = time.monotonic() + RETRY_SECONDS
            if not _load(name, download=wait) and not wait:
                threading.Thread(target=_load, args=[name], kwargs={"download": True}, daemon=True).start()
    return _loaded.get(name)


def _load(name: str, *, download: bool) -> bool:
    from huggingface_hub import hf_hub_download

    try:
        if (folder := Path(name).expanduser()).is_dir():
            paths = [str(folder / file) for file in FILES]
        else:
            paths = [hf_hub_download(name, file, local_files_only=not download) for file in FILES]
        _loaded[name] = Encoder(*paths)
    except Exception as error:  # these libraries' errors share no base class, and grading can do without them
        if download:
            logger.warning("Grading goes on without %s, which could not be loaded: %s", name, error)
    return name in _loaded
