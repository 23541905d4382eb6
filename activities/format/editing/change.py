"""One edit in the making: the data that it intends, and the text so far."""

from copy import deepcopy
from typing import Any

from activities.format.editing import writing
from activities.format.editing.arranging import New, Plan, arrange, transplant, without_anchors
from activities.format.editing.document import CannotEdit, Slot, parse
from activities.format.editing.settling import is_merge, settle
from activities.format.problems import quote
from activities.format.tree import Mapping, Path, Sequence

GONE = "That is no longer in the draft. Reload the page to see it as it is now."


def look_up(data: Any, path: Path) -> Any:
    for name in path:
        if not holds(data, name):
            return None
        data = data[name]
    return data


def holds(parent: Any, name: str | int) -> bool:
    if isinstance(parent, list):
        return isinstance(name, int) and 0 <= name < len(parent)
    return isinstance(parent, dict) and name in parent


class Change:
    """Values are changed in `data` directly. The methods are for what the data cannot tell: which entry went where."""

    def __init__(self, source: str) -> None:
        self.original = self.document = parse(source)
        self.data = self.original.draft()

    def finish(self) -> str:
        self.document = settle(self.original, self.data, self.document)
        return self.document.source

    def parent(self, path: Path) -> Any:
        """The list or mapping that holds a value, which must be there."""
        if not path or not holds(parent := look_up(self.data, path[:-1]), path[-1]):
            raise CannotEdit(GONE)
        return parent

    def set(self, path: Path, value: Any) -> None:
        writing.check(value, len(path))
        self.data = _with(self.data, path, deepcopy(value))

    def insert(self, path: Path, index: int, value: Any) -> int:
        """Gives the item's place: an index beyond either end means that end."""
        writing.check(value, len(path) + 1)
        if (items := look_up(self.data, path)) is None:
            self.set(path, [value])
            return 0
        if not isinstance(items, list):
            raise CannotEdit(f"{_name(path)} is not a list. Correct it in the YAML view.")
        index = max(0, min(index, len(items)))
        self._arrange(path, [*range(index), New(value), *range(index, len(items))])
        items.insert(index, deepcopy(value))
        return index

    def remove(self, path: Path) -> None:
        parent = self.parent(path)
        if isinstance(parent, list):
            self._arrange(path[:-1], [index for index in range(len(parent)) if index != path[-1]])
        del parent[path[-1]]

    def reorder(self, path: Path, index: int) -> None:
        parent = self.parent(path)
        order: list[Any] = list(range(len(parent)) if isinstance(parent, list) else parent)
        order.remove(path[-1])
        order.insert(max(0, index), path[-1])
        if isinstance(parent, list):
            self._arrange(path[:-1], order)
            parent[:] = [parent[place] for place in order]
        elif order != list(parent):
            # Merged keys always come last, so they are written out.
            if (slot := self._written(path[:-1])) and any(map(is_merge, children := self.document.children(slot))):
                plan: Plan = [place for place, child in enumerate(children) if not is_merge(child)]
                self.document = self.document.spliced([arrange(self.document, slot, plan)])
            parent.update({key: parent.pop(key) for key in order})

    def rename_key(self, path: Path, name: str) -> None:
        parent = self.parent(path)
        writing.check({name: None})
        if not isinstance(parent, dict):
            raise CannotEdit("An item of a list has no name to change.")
        if name == path[-1]:
            return
        if name in parent:
            raise CannotEdit(f"There is already one called {quote(name)}. Choose another name.")
        slot = self._written(path[:-1])
        self.document = self.document.spliced(
            (key.start, key.end, writing.inline(name, key.style, child.in_brackets))
            for child in (self.document.children(slot) if slot else [])
            if (key := child.key) and key.text == path[-1]
        )
        parent.update({name if key == path[-1] else key: parent.pop(key) for key in list(parent)})

    def copy(self, path: Path, index: int) -> None:
        """Repeats a list's item just after it, comments and all."""
        self._carry(path, index, path, index + 1)
        if slot := self.document.find((*path, index + 1)):
            self.document = self.document.spliced(without_anchors(self.document, slot))

    def move(self, path: Path, index: int, destination: Path, place: int) -> int:
        """Takes a list's item to another list, comments and all."""
        place = self._carry(path, index, destination, place)
        self.remove((*path, index))
        return place

    def _carry(self, path: Path, index: int, destination: Path, place: int) -> int:
        place = self.insert(destination, place, look_up(self.data, (*path, index)))
        self.finish()
        if (origin := self._written(path)) and (target := self._written(destination)):
            self.document = self.document.spliced(transplant(self.document, origin, index, target, place))
        return place

    def _written(self, path: Path) -> Slot | None:
        """A list or mapping with text of its own. One that comes by an alias is left for `finish` to write out."""
        slot = self.document.find(path)
        return slot if slot and isinstance(slot.node, Mapping | Sequence) and not slot.node.borrowed else None

    def _arrange(self, path: Path, plan: Plan) -> None:
        slot = self._written(path)
        # The text has no list to match when the data's list comes from a repeated key.
        if slot and isinstance(slot.node, Sequence) and len(slot.node.items) == len(look_up(self.data, path)):
            self.document = self.document.spliced([arrange(self.document, slot, plan)])


def _with(data: Any, path: Path, value: Any, depth: int = 0) -> Any:
    if depth == len(path):
        return value
    name = path[depth]
    if data is None:
        data = {} if isinstance(name, str) else []
    if isinstance(data, dict) and isinstance(name, str):
        writing.check(name)
        data[name] = _with(data.get(name), path, value, depth + 1)
    elif isinstance(data, list) and isinstance(name, int):
        if not 0 <= name <= len(data):
            raise CannotEdit(GONE)
        data[name : name + 1] = [_with(look_up(data, (name,)), path, value, depth + 1)]
    else:
        kind = "a mapping" if isinstance(name, str) else "a list"
        raise CannotEdit(f"{_name(path[:depth])} is not {kind}. Correct it in the YAML view.")
    return data


def _name(path: Path) -> str:
    if not path:
        return "The file"
    return quote(path[-1]) if isinstance(path[-1], str) else f"Item {path[-1] + 1}"
