"""Makes the text agree with the intended data: splice what differs, parse again, and repeat until nothing does.

This is also what keeps shared text safe. When an edit changes, moves or deletes something that has an anchor, each
alias or merge of it then differs from what was intended, and is written out with the value that it had.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from activities.format.editing.arranging import New, Plan, arrange
from activities.format.editing.document import CannotEdit, Document, Slot, Splice
from activities.format.editing.replacing import replace
from activities.format.tree import Mapping, Scalar, Sequence

# An edit takes one round for each level at which entries come or go, and one or two more for aliases.
MAX_ROUNDS = 12
UNSAFE = "That change cannot be made here without disturbing something else. Make it in the YAML view."


def settle(original: Document, intended: Any, started: Document | None = None) -> Document:
    """`started` is the original with any splices made that the data alone does not imply, such as a move."""
    document = started or original
    for _ in range(MAX_ROUNDS):
        comparison = Comparison(document, lost=document.loose_aliases - original.loose_aliases)
        comparison.value(Slot(document.root), document.data, intended)
        # Aliases wait, since changing their anchor may be all that they need.
        if splices := comparison.own or comparison.shared:
            document = document.spliced(splices)
        elif not comparison.lost and (original.faults or not document.faults):
            return document
        else:
            break
    raise CannotEdit(UNSAFE)


def same(one: Any, other: Any) -> bool:
    """Equality that minds the order of keys, and does not take true for 1."""
    if isinstance(one, dict):
        return isinstance(other, dict) and list(one) == list(other) and all(map(same, one.values(), other.values()))
    if isinstance(one, list):
        return isinstance(other, list) and len(one) == len(other) and all(map(same, one, other))
    return repr(one) == repr(other) or (one == other and isinstance(one, bool) == isinstance(other, bool))


def is_merge(slot: Slot) -> bool:
    return slot.key is not None and slot.key.text == "<<" and slot.key.typed


class Comparison:
    def __init__(self, document: Document, lost: set[str]) -> None:
        self.document = document
        # The aliases whose anchors this edit has taken away.
        self.lost = lost
        self.own: list[Splice] = []
        self.shared: list[Splice] = []

    def value(self, slot: Slot, found: Any, intended: Any) -> None:
        node = slot.node
        # A merge that has lost its anchor may leave the data as it was, so it has to be looked for.
        if same(found, intended) and not (self.lost and isinstance(node, Mapping | Sequence) and not node.borrowed):
            return
        if isinstance(node, Scalar) and same(node.value, intended):
            return
        if node.borrowed:
            self.shared.append(replace(self.document, slot, intended))
        elif isinstance(node, Mapping) and isinstance(intended, dict):
            self.mapping(slot, found, intended)
        elif isinstance(node, Sequence) and isinstance(intended, list):
            self.sequence(slot, found, intended)
        else:
            self.own.append(replace(self.document, slot, intended))

    def sequence(self, slot: Slot, found: list[Any], intended: list[Any]) -> None:
        if (plan := list(_align(found, intended))) != list(range(len(found))):
            self.own.append(arrange(self.document, slot, plan))
            return
        for child, one, other in zip(self.document.children(slot), found, intended, strict=True):
            self.value(child, one, other)

    def mapping(self, slot: Slot, found: dict[str, Any], intended: dict[str, Any]) -> None:
        children = self.document.children(slot)
        merges = [index for index, child in enumerate(children) if is_merge(child)]
        written: dict[str, list[int]] = {}
        for index, child in enumerate(children):
            if child.key and index not in merges:
                written.setdefault(child.key.text, []).append(index)
        merged = [key for key in found if key not in written]
        is_lost = any(self._has_lost_anchor(children[index]) for index in merges)
        keeps_merges = not is_lost and all(key in intended for key in merged)

        plan: Plan = []
        for key, value in intended.items():
            if key in written:
                # A repeated key that changes is written once.
                plan += written[key] if same(found[key], value) else written[key][:1]
            elif not (keeps_merges and key in found and same(found[key], value)):
                plan.append(New(value, key))
        kept = [entry for entry in plan if isinstance(entry, int)]
        if [key for key in intended if key in written] == [key for key in written if key in intended]:
            in_order = iter(sorted(kept))
            plan = [next(in_order) if isinstance(entry, int) else entry for entry in plan]
        for index in merges if keeps_merges else []:
            plan.insert(index, index)

        if plan != list(range(len(children))):
            (self.shared if merges else self.own).append(arrange(self.document, slot, plan))
            return
        for key, indexes in written.items():
            if len(indexes) == 1:
                self.value(children[indexes[0]], found[key], intended[key])

    def _has_lost_anchor(self, merge: Slot) -> bool:
        aliases = merge.node.items if isinstance(merge.node, Sequence) else [merge.node]
        return any(self.document.text[alias.start : alias.end] in self.lost for alias in aliases)


def _align(found: list[Any], intended: list[Any]) -> Iterator[int | New]:
    """Pairs each intended item with the one that it most likely is, or was before it changed."""
    before, after = [repr(item) for item in found], [repr(item) for item in intended]
    if len(before) == len(after) and sorted(before) != sorted(after):
        yield from range(len(before))
    elif len(before) == len(after):
        places: dict[str, list[int]] = {}
        for index, item in enumerate(before):
            places.setdefault(item, []).append(index)
        yield from (places[item].pop(0) for item in after)
    else:
        for _, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
            for offset, item in enumerate(intended[first:last]):
                yield start + offset if start + offset < end else New(item)
