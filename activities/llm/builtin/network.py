"""Run the converted model, reading only the tokens that it has not read before."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from .convert import CONTEXT_TOKENS
from .prefixes import Prefixes

PREFIX_BYTES = 640 * 2**20


class Network:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.enable_cpu_mem_arena = False  # an arena would keep the longest prompt's memory for ever
        # Spinning threads would take the processor from the site's own processes.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self.embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        pasts = [each for each in self.session.get_inputs() if each.name.startswith("past")]
        _, heads, _, head_size = pasts[0].shape
        self.prefixes = Prefixes(max(CONTEXT_TOKENS, PREFIX_BYTES // (2 * len(pasts) * heads * head_size)))
        # The model reads and extends these states in place, so what one run shares with the last is never copied.
        self.states = np.zeros((len(pasts), 1, heads, CONTEXT_TOKENS, head_size), np.float32)
        self.tokens: list[int] = []  # whose states those are
        self.binding = self.session.io_binding()
        logits, *presents = self.session.get_outputs()
        self.binding.bind_output(logits.name)
        for past, present, state in zip(pasts, presents, self.states, strict=True):
            value = onnxruntime.OrtValue.ortvalue_from_numpy(state)
            self.binding.bind_ortvalue_input(past.name, value)
            self.binding.bind_ortvalue_output(present.name, value)

    def advance(self, tokens: Sequence[int], limit: int) -> np.ndarray | None:
        """Read up to `limit` more of the tokens. Gives the next token's logits once all have been read."""
        path = self.prefixes.find(tokens[:-1])
        start = len(path)
        tokens = list(tokens[: start + limit]) if (unfinished := start + limit < len(tokens)) else list(tokens)
        shared = next((n for n, token in enumerate(self.tokens[:start]) if token != tokens[n]), len(self.tokens))
        self.tokens = []  # in case the run fails
        for position in range(shared, start):
            self.states[:, :, :, position] = path[position].state
        inputs = {
            "embeddings": self.embeddings[tokens[start:]].astype(np.float32)[None],
            "last_position": np.array([len(tokens) - 1], np.int32),
            "length": np.array(len(tokens), np.int32),
        }
        for name, value in inputs.items():
            self.binding.bind_cpu_input(name, value)
        self.session.run_with_iobinding(self.binding)
        self.tokens = tokens
        new = (self.states[:, :, :, position].astype(np.float16) for position in range(start, len(tokens)))
        self.prefixes.extend(tokens, start, new)
        return None if unfinished else self.binding.get_outputs()[0].numpy()[0, 0].copy()
