"""Sentences as vectors, from a small model that is fetched in the background when it is first wanted."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from django.conf import settings

import activities.llm.builtin  # noqa: F401  (turns the libraries' telemetry off)
from activities.grading.fetching import Fetched

FILES = ["tokenizer.json", "onnx/model_quantized.onnx"]
LONGEST = 2000  # characters; the tokenizer keeps fewer still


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


def _load(name: str, download: bool) -> Encoder:
    from huggingface_hub import hf_hub_download

    if (folder := Path(name).expanduser()).is_dir():
        return Encoder(*(str(folder / file) for file in FILES))
    return Encoder(*(hf_hub_download(name, file, local_files_only=not download) for file in FILES))


_encoders = Fetched(_load)


def encoder(*, wait: bool = False) -> Encoder | None:
    return _encoders.get(settings.EMBEDDING_MODEL, wait)
