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
        self.past_names = [each.name for each in pasts]
        _, heads, _, head_size = pasts[0].shape
        self.state_shape = (len(pasts), 1, heads, head_size)
        self.prefixes = Prefixes(max(CONTEXT_TOKENS, PREFIX_BYTES // (2 * int(np.prod(self.state_shape)))))
        # The last run's tokens and states, ready for the usual case in which the next run continues it.
        self.tokens: list[int] = []
        self.past: list[np.ndarray] = []

    def advance(self, tokens: Sequence[int], limit: int) -> np.ndarray | None:
        """Read up to `limit` more of the tokens. Gives the next token's logits once all have been read."""
        path = self.prefixes.find(tokens[:-1])
        start = len(path)
        tokens = list(tokens[: start + limit]) if (unfinished := start + limit < len(tokens)) else list(tokens)
        if not start or self.tokens != tokens[:start]:
            self.tokens, self.past = [], []
            past = np.empty((*self.state_shape[:3], start, self.state_shape[3]), np.float32)
            for position, node in enumerate(path):
                past[:, :, :, position] = node.state
            self.past = list(past)
        logits, *self.past = self.session.run(
            None,
            {
                "embeddings": self.embeddings[tokens[start:]].astype(np.float32)[None],
                "last_position": np.array([len(tokens) - 1], np.int32),
                "length": np.array(len(tokens), np.int32),
                **dict(zip(self.past_names, self.past, strict=True)),
            },
        )
        self.tokens = tokens
        new = np.stack([each[:, :, start:] for each in self.past])
        self.prefixes.extend(tokens, start, (state.astype(np.float16) for state in np.moveaxis(new, 3, 0)))
        return None if unfinished else logits[0, 0]
