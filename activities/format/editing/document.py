"""A draft's text, with its tree and the plain data that it stands for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import yaml

from activities.format import syntax
from activities.format.building import Shape, required, shapes, spellings
from activities.format.decoding import UnreadableFile, check_size
from activities.format.definitions import Activity
from activities.format.problems import Findings, Refused
from activities.format.tree import Composer, Mapping, Node, Path, Scalar, Sequence, is_null

# The start and end of some text, and what takes its place.
Splice = tuple[int, int, str]

ANCHOR_AND_TAG = re.compile(r"(?:[&!][^\s,\[\]{}]*(?:\s|#.*)*)*")
# From the end of a key or an item to just past the next colon or dash.
TO_MARK = re.compile(r"(?:\s|#[^\r\n]*|[&!]\S*)*+[-:]?")
REST_OF_LINE = re.compile(r"[^\r\n]*")


class CannotEdit(Exception):
    """The edit was not made. The message tells the teacher why."""


@dataclass(frozen=True)
class Slot:
    """A value and the place that it stands in."""

    node: Node
    # Where its key or dash is, and the offset just past the colon or dash. Both are 0 for the root.
    start: int = 0
    head: int = 0
    key: Scalar | None = None
    in_brackets: bool = False


class PairKeeper(Composer):
    """Also records each mapping's entries as written, merges and repeats included, and aliases with no anchor."""

    def __init__(self, source: str, findings: Findings) -> None:
        super().__init__(source, findings)
        self.pairs: dict[int, list[Any]] = {}
        self.loose_aliases: set[str] = set()

    def alias(self, event: Any, depth: int) -> Node:
        if event.anchor not in self.anchors:
            self.loose_aliases.add(f"*{event.anchor}")
        return super().alias(event, depth)

    def mapping(self, start: int, end: int, children: list[Node], under: str) -> Node:
        node = super().mapping(start, end, children, under)
        self.pairs[id(node)] = list(zip(children[::2], children[1::2], strict=True))
        return node


class Document:
    def __init__(self, source: str) -> None:
        self.mark = "\ufeff" if source.startswith("\ufeff") else ""
        self.text = text = source.removeprefix(self.mark)
        found = re.search(r"\r\n?|\n", text)
        self.newline = found[0] if found else "\n"
        findings = Findings(text)
        try:
            check_size(len(text.encode(errors="replace")))
            syntax.check_characters(text)
            composer = PairKeeper(text, findings)
            try:
                root = composer.root()
            except yaml.MarkedYAMLError as error:
                raise syntax.explain(error, findings) from error
        except UnreadableFile as error:
            raise CannotEdit(f"{error.message}. {error.fix}.") from error
        except Refused as refusal:
            offset, message, fix = refusal.args
            raise CannotEdit(f"Line {findings.line_and_column(offset)[0]}: {message}. {fix}.") from refusal
        self.root = root or Scalar(len(text), len(text), typed=True)
        self._pairs = composer.pairs
        self.loose_aliases = composer.loose_aliases
        self.faults = sum(problem.severity == "error" for problem in findings.problems)

    @property
    def source(self) -> str:
        return self.mark + self.text

    @cached_property
    def data(self) -> Any:
        """Shared between callers, so never changed: an edit starts from `draft()`."""
        return self.draft()

    def draft(self) -> Any:
        """A fresh copy of the data, in which no two places share a list or mapping."""
        return self._plain(self.root, _activity_shape())

    def _plain(self, node: Node, shape: Shape | None, optional: bool = False) -> Any:
        if isinstance(node, Scalar):
            # Where the format wants text, an unquoted yes or 1912 is that text.
            is_text = shape and (shape.text or shape.one_or_many or (shape.part and shape.part.shorthand))
            return node.text if is_text and node.text and not (optional and is_null(node)) else node.value
        if isinstance(node, Sequence):
            return [self._plain(item, shape and shape.item) for item in node.items]
        if not isinstance(node, Mapping):
            return self.text[node.start : node.end]
        if shape and (part := shape.part):
            fields, names = shapes(part), spellings(part)
            return {
                key: self._plain(value, fields.get(names.get(key, "")), key not in required(part))
                for key, value in node.values.items()
            }
        return {key: self._plain(value, shape and shape.entry) for key, value in node.values.items()}

    def spliced(self, splices: Iterable[Splice]) -> "Document":
        pieces, done = [self.mark], 0
        for start, end, text in sorted(splices):
            pieces += [self.text[done:start], text]
            done = end
        try:
            return parse("".join([*pieces, self.text[done:]]))
        except CannotEdit as error:
            raise CannotEdit(f"That change was not made, as the result could not be read. {error}") from error

    def children(self, slot: Slot) -> list[Slot]:
        """What is written inside a list or mapping, `<<` and repeated keys included. An alias has nothing."""
        node, slots = slot.node, []
        if node.borrowed or not isinstance(node, Mapping | Sequence):
            return []
        brackets = self.has_brackets(slot)
        if isinstance(node, Mapping):
            for key, value in self._pairs[id(node)]:
                slots.append(Slot(value, key.start, self._past_mark(key.end, value), key, brackets))
            return slots
        after = node.start
        for item in node.items:
            head = item.start if brackets else self._past_mark(after, item)
            slots.append(Slot(item, head if brackets else head - 1, head, None, brackets))
            after = item.end
        return slots

    def _past_mark(self, offset: int, value: Node) -> int:
        return self.skip(TO_MARK, offset, value.start)

    def find(self, path: Path) -> Slot | None:
        """The slot at a path; None if nothing is there, or if it comes by an alias or merge further up."""
        slot: Slot | None = Slot(self.root)
        for name in path:
            inside = enumerate(self.children(slot) if slot else [])
            slot = next((child for index, child in inside if name == (child.key.text if child.key else index)), None)
        return slot

    def skip(self, pattern: re.Pattern[str], offset: int, limit: int | None = None) -> int:
        found = pattern.match(self.text, offset, len(self.text) if limit is None else limit)
        return found.end() if found else offset

    def opening(self, node: Node) -> int:
        """Where a value starts, after any anchor or tag."""
        return self.skip(ANCHOR_AND_TAG, node.start, node.end)

    def has_brackets(self, slot: Slot) -> bool:
        return slot.in_brackets or self.text.startswith(("[", "{"), self.opening(slot.node))

    def is_indented(self, slot: Slot) -> bool:
        """Whether it is a list or mapping written out here with an entry to a line."""
        return isinstance(slot.node, Mapping | Sequence) and not slot.node.borrowed and not self.has_brackets(slot)

    def end(self, slot: Slot) -> int:
        """Where a value stops, without the line ends that the parser counts into a `|` or `>` block."""
        while self.is_indented(slot):
            slot = self.children(slot)[-1]
        node = slot.node
        if not is_block_text(node):
            return node.end
        written = self.text[node.start : node.end]
        if re.match(r"[|>]\d?\+", self.text[self.opening(node) : node.end]):
            return node.start + len(written.removesuffix("\n").removesuffix("\r"))
        return self.line_end(node.start + len(written.rstrip(" \r\n")))

    def line_start(self, offset: int) -> int:
        start = self.text.rfind("\n", 0, offset) + 1
        return max(start, self.text.rfind("\r", start, offset) + 1)

    def line_end(self, offset: int) -> int:
        return self.skip(REST_OF_LINE, offset)

    def column(self, offset: int) -> int:
        return offset - self.line_start(offset)

    @cached_property
    def indent(self) -> int:
        """How far this file indents what is under a key."""
        for found in re.finditer(r"^([ -]*)\w+: *\r?\n( +)[\w-]", self.text, re.MULTILINE):
            if (width := len(found[2]) - len(found[1])) > 0:
                return width
        return 2

    @cached_property
    def indents_lists(self) -> bool:
        found = re.search(r"^([ -]*)\w+: *\r?\n( *)- ", self.text, re.MULTILINE)
        return not found or len(found[2]) > len(found[1])


def is_block_text(node: Node) -> bool:
    return isinstance(node, Scalar) and node.style in ("|", ">") and not node.borrowed


@cache
def _activity_shape() -> Shape:
    return Shape(Activity)


@lru_cache(maxsize=4)
def parse(source: str) -> Document:
    """Remembered, since each edit starts from the text that the last one confirmed."""
    return Document(source)
