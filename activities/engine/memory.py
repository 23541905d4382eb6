"""A run's metadata while a turn changes it."""

import json
from typing import Any

from activities.format.values import texts_in

from .state import State
from .world import TurnFailed

MAX_METADATA_CHARACTERS = 1_000_000
_UNSET = object()


class Memory:
    """Values are replaced and never changed in place, which is what lets states share them."""

    def __init__(self, state: State) -> None:
        self.values = dict(state.metadata)  # temporary values included
        self.carried = dict(state.carried)
        self.typed = dict(state.typed)
        self.writes: list[str] = []
        self._hidden: dict[str, Any] = {}  # what each temporary key held before

    @property
    def readable(self) -> dict[str, Any]:
        """What templates and models see. Conditions and scripts see only `values`."""
        return self.values | self.carried

    @property
    def temporary(self) -> dict[str, Any]:
        return {key: self.values[key] for key in self._hidden}

    def set(self, key: str, value: Any, *, temporary: bool = False) -> None:
        """A key made temporary this turn stays so, however it is written afterwards."""
        if temporary:
            self._hidden.setdefault(key, self.values.get(key, _UNSET))
        self.values[key] = value
        self.carried.pop(key, None)
        self.writes.append(key)

    def remove(self, key: str) -> None:
        for place in (self.values, self.carried, self._hidden):
            place.pop(key, None)

    def clear(self) -> None:
        for place in (self.values, self.carried, self._hidden):
            place.clear()

    def changed_since(self, before: dict[str, Any]) -> list[str]:
        return [key for key in self.values | before if differs(before, self.values, key)]

    def kept(self) -> dict[str, Any]:
        """The fields of the state that outlast the turn."""
        metadata = {key: value for key, value in (self.values | self._hidden).items() if value is not _UNSET}
        if self.writes:
            size = len(json.dumps([metadata, self.carried], ensure_ascii=False))
            if size > MAX_METADATA_CHARACTERS:
                raise TurnFailed(
                    "This activity has no room to remember any more, so that answer was not used. "
                    "Try a different one, or tell your teacher.",
                    f"Metadata would grow to {size:,} characters; the limit is {MAX_METADATA_CHARACTERS:,}.",
                )
        present = set(texts_in([metadata, self.carried])) if self.typed else set()
        typed = {text: pieces for text, pieces in self.typed.items() if text in present}
        return {"metadata": metadata, "carried": self.carried, "typed": typed}


def differs(before: dict[str, Any], after: dict[str, Any], key: str) -> bool:
    old, new = before.get(key, _UNSET), after.get(key, _UNSET)
    return old != new or type(old) is not type(new)
