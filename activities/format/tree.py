"""YAML text as a tree whose nodes know where they were written.

The tree is composed here, from the C parser's events, because libyaml's own composer recurses without a limit and
forgets anchors and where aliases stood.
"""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from activities.format.problems import Findings, Refused, quote

MAX_DEPTH = 50
TOO_DEEP = (f"This is nested more than {MAX_DEPTH} levels deep", "Flatten it")
# Both are counted with every alias written out in full.
MAX_NODES = 150_000
MAX_CHARACTERS = 4_000_000
# Of those nodes, how many may come from aliases.
MAX_BORROWED = 30_000
LONGEST_NUMBER = 100

RANDOM_OPERATIONS = ("metadata_random", "metadata_tmp_random")
CORE = "tag:yaml.org,2002:"
TEXT_TAGS = {"!", CORE + "str"}
SAFE_TAGS = TEXT_TAGS | {CORE + name for name in ("null", "bool", "int", "float", "timestamp", "seq", "map", "merge")}
TYPED_TAGS = {CORE + name for name in ("null", "bool", "int", "float")}
# YAML would read 12:30 in base sixty and 0451 in base eight, which no teacher means.
NOT_A_NUMBER = re.compile(r"[-+]?0[0-9_]+$|.*:")
LOADER = yaml.SafeLoader("")

Path = tuple[str | int, ...]


@dataclass(slots=True)
class Node:
    start: int
    end: int
    anchor: str | None = None
    # Reached by an alias or a merge, so its text belongs to another place too.
    borrowed: bool = False
    size: int = 1
    characters: int = 0
    height: int = 0


@dataclass(slots=True)
class Faulty(Node):
    """Stands in for a value whose fault is already reported."""


@dataclass(slots=True)
class Scalar(Node):
    text: str = ""
    # "" when plain, else the quote or block mark that it was written with.
    style: str = ""
    typed: bool = False

    @property
    def value(self) -> Any:
        """Null, a boolean or a number where YAML reads one. All else, dates included, is text."""
        if not self.typed or len(self.text) > LONGEST_NUMBER or NOT_A_NUMBER.match(self.text):
            return self.text
        tag = LOADER.resolve(yaml.ScalarNode, self.text, (True, False))
        try:
            if tag in TYPED_TAGS:
                return LOADER.yaml_constructors[tag](LOADER, yaml.ScalarNode(tag, self.text))
        except ValueError:  # such as 0x_, which only looks like a number
            pass
        return self.text


@dataclass(slots=True)
class Sequence(Node):
    items: list[Node] = field(default_factory=list)


@dataclass(slots=True)
class Mapping(Node):
    keys: dict[str, Scalar] = field(default_factory=dict)
    values: dict[str, Node] = field(default_factory=dict)


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.value is None


def compose(source: str, findings: Findings) -> Node | None:
    """The root node, or None for a file with nothing in it. Raises Refused or yaml.MarkedYAMLError."""
    return Composer(source, findings).root()


class Composer:
    def __init__(self, source: str, findings: Findings) -> None:
        self.parser: Any = yaml.CSafeLoader(source)
        self.findings = findings
        self.anchors: dict[str, Node] = {}
        self.size = self.characters = self.borrowed = 0

    def root(self) -> Node | None:
        root = None
        while not isinstance(event := self.parser.get_event(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent) and not is_null(node := self.node(event, 0)):
                if root:
                    raise Refused(node.start, "A second YAML document starts here", "Remove the --- line above it")
                root = node
        return root

    def node(self, event: Any, depth: int, under: str = "") -> Node:
        start = event.start_mark.index
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)
        if event.tag and event.tag not in SAFE_TAGS:
            fix = "If this is text that starts with !, put it in quotes"
            self.findings.error(start, f"The YAML tag {quote(event.tag.replace(CORE, '!!'))} is not allowed", fix)
        size, characters = self.size, self.characters
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = self.scalar(event)
            self.count(start, 1, len(event.value), depth)
        else:
            self.count(start, 1, 0, depth)
            node = self.collection(event, depth, under)
        node.size, node.characters = self.size - size, self.characters - characters
        if event.anchor:
            node.anchor = event.anchor
            self.anchors[event.anchor] = node
        return node

    def count(self, offset: int, size: int, characters: int, depth: int) -> None:
        self.size += size
        self.characters += characters
        if depth > MAX_DEPTH:
            raise Refused(offset, *TOO_DEEP)
        if self.size > MAX_NODES or self.characters > MAX_CHARACTERS:
            limits = f"{MAX_NODES:,} values or {MAX_CHARACTERS:,} characters"
            message = f"The activity is too large: with any aliases written out, it passes {limits}"
            raise Refused(offset, message, "Use fewer aliases, or split it into several activities")

    def alias(self, event: Any, depth: int) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if (node := self.anchors.get(event.anchor)) is None:
            fix = self.findings.suggest(
                event.anchor, self.anchors, "If this is text that starts with *, put it in quotes"
            )
            self.findings.error(start, f"The alias {quote('*' + event.anchor)} has no finished anchor above it", fix)
            node = Faulty(start, end)
        self.borrowed += node.size
        if self.borrowed > MAX_BORROWED:
            raise Refused(start, f"Aliases expand to more than {MAX_BORROWED:,} values", "Use fewer or smaller aliases")
        self.count(start, node.size, node.characters, depth + node.height)
        return replace(node, start=start, end=end, anchor=None, borrowed=True)

    def scalar(self, event: Any) -> Scalar:
        start, text = event.start_mark.index, event.value
        if "\0" in text:
            fix = "Remove the escape, or double its backslash to show it"
            self.findings.error(start, "An escape in this text makes a NUL character, which cannot be stored", fix)
            text = text.replace("\0", "")
        typed = event.tag not in TEXT_TAGS if event.tag else not event.style
        return Scalar(start, event.end_mark.index, text=text, style=event.style or "", typed=typed)

    def collection(self, event: Any, depth: int, under: str) -> Node:
        children: list[Node] = []
        name = ""
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        while not isinstance(inner := self.parser.get_event(), yaml.CollectionEndEvent):
            children.append(child := self.node(inner, depth + 1, name))
            name = child.text if is_mapping and len(children) % 2 and isinstance(child, Scalar) else ""
        # The parser ends an indented collection at the next key, which would take in the comments before that.
        closing: Any = inner.end_mark
        start, end = event.start_mark.index, closing.index if event.flow_style else children[-1].end
        node = self.mapping(start, end, children, under) if is_mapping else Sequence(start, end, items=children)
        node.height = 1 + max((child.height for child in children), default=0)
        return node

    def mapping(self, start: int, end: int, children: list[Node], under: str) -> Node:
        mapping = Mapping(start, end)
        merges: list[Node] = []
        repeated: dict[str, Sequence] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar):
                message = "YAML reads these brackets as a mapping or list, not as text"
                fix = 'Put text that starts with { or [ in quotes, as in "{{metadata.score}} points"'
                self.findings.error(key.start, message, fix)
                return Faulty(start, end)
            name = key.text
            if name == "<<" and key.typed:
                merges += value.items if isinstance(value, Sequence) else [value]
            elif name not in mapping.keys:
                mapping.keys[name], mapping.values[name] = key, value
            elif under in RANDOM_OPERATIONS:
                if name not in repeated:
                    first = mapping.values[name]
                    mapping.values[name] = repeated[name] = Sequence(first.start, first.end, items=[first])
                    message = f"{quote(name)} is repeated, so one of its values will be drawn"
                    self.findings.warning(key.start, message, "Write the key once, with a list of its values")
                repeated[name].items.append(value)
            else:
                line, _ = self.findings.line_and_column(mapping.keys[name].start)
                fix = "Remove or rename one; if a new list item starts here, it needs a dash"
                self.findings.error(key.start, f"The key {quote(name)} is repeated from line {line}", fix)
        for merged in merges:
            self.merge(mapping, merged)
        return mapping

    def merge(self, mapping: Mapping, merged: Node) -> None:
        if isinstance(merged, Mapping):
            for name, key in merged.keys.items():
                if name not in mapping.keys:
                    mapping.keys[name], mapping.values[name] = key, replace(merged.values[name], borrowed=True)
        elif not isinstance(merged, Faulty):
            self.findings.error(merged.start, "Only a mapping can be merged with <<", "Write <<: *name_of_a_mapping")
