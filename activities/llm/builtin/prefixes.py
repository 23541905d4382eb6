"""What the model has already read, kept as a tree so that prompts share their common beginning."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(eq=False)
class Node:
    state: np.ndarray  # one token's attention keys and values


class Prefixes:
    """Holds at most `capacity` tokens, and forgets the ends of the least recently used prompts first."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.nodes: OrderedDict[tuple[Node | None, int], Node] = OrderedDict()

    def find(self, tokens: Sequence[int]) -> list[Node]:
        """The nodes of the longest known beginning of these tokens."""
        path: list[Node] = []
        node = None
        for token in tokens:
            if (node := self.nodes.get((node, token))) is None:
                break
            path.append(node)
        return path

    def extend(self, tokens: Sequence[int], start: int, states: Iterable[np.ndarray]) -> None:
        """Remember the states of the tokens from `start` on. Those before it must be known."""
        path = self.find(tokens[:start])
        for token, state in zip(tokens[start:], states, strict=True):
            path.append(self.nodes.setdefault((path[-1] if path else None, token), Node(state)))
        # A parent is always marked after its children, so the oldest node is always a leaf.
        for key in reversed(list(zip([None, *path], tokens, strict=False))):
            self.nodes.move_to_end(key)
        while len(self.nodes) > self.capacity:
            self.nodes.popitem(last=False)
