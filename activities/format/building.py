"""Builds the definitions from the tree, reporting every wrong type and unknown or missing key.

A faulty value is replaced by a blank, so that the rest of the file can still be checked in the same pass.
"""

import math
import types
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import AliasChoices, JsonValue, TypeAdapter, ValidationError

from activities.format.definitions import ONE_OR_MANY, Activity, Part, Step
from activities.format.problems import Findings, did_you_mean, quote
from activities.format.tree import Faulty, Mapping, Node, Path, Scalar, Sequence, is_null


@dataclass
class Shape:
    """The ways in which a value of some annotation may be written."""

    annotation: Any
    json: bool = False
    text: bool = False
    scalar: bool = False
    one_or_many: bool = False
    part: type[Part] | None = None
    item: "Shape | None" = None
    entry: "Shape | None" = None
    adapter: TypeAdapter[Any] = field(init=False)

    def __post_init__(self) -> None:
        self.adapter = TypeAdapter(self.annotation)
        self._allow(self.annotation)

    def _allow(self, annotation: Any) -> None:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if annotation is JsonValue:
            self.json = True
        elif origin is Annotated:
            self.one_or_many = ONE_OR_MANY in arguments
            self._allow(arguments[0])
        elif origin in (Union, types.UnionType):
            for option in arguments:
                self._allow(option)
        elif origin is list:
            self.item = Shape(arguments[0])
        elif origin is dict:
            self.entry = Shape(arguments[1])
        elif isinstance(annotation, type) and issubclass(annotation, Part):
            self.part = annotation
        elif annotation is str:
            self.text = True
        elif annotation is not types.NoneType:
            self.scalar = True

    def expected(self) -> str:
        if self.scalar:
            return _describe(self.adapter.json_schema())
        ways = {
            "text": self.text or self.one_or_many or (self.part and self.part.shorthand),
            "a list": self.item,
            "a mapping": self.part or self.entry,
        }
        return " or ".join(way for way, allowed in ways.items() if allowed)

    def blank(self) -> Any:
        if self.part:
            return self.part.model_construct(**{name: shapes(self.part)[name].blank() for name in required(self.part)})
        return "" if self.text else [] if self.item else {} if self.entry else 0


def _describe(schema: dict[str, Any]) -> str:
    if options := schema.get("anyOf"):
        return " or ".join(_describe(option) for option in options if option["type"] != "null")
    if schema["type"] == "string":
        return " or ".join(schema.get("enum") or [schema["const"]])
    kind = {"boolean": "true or false", "integer": "a whole number", "number": "a number"}[schema["type"]]
    if "maximum" in schema:
        return f"{kind} from {schema['minimum']} to {schema['maximum']}"
    return f"{kind} of at least {schema['minimum']}" if "minimum" in schema else kind


@cache
def shapes(part: type[Part]) -> dict[str, Shape]:
    return {name: Shape(info.rebuild_annotation()) for name, info in part.model_fields.items()}


@cache
def spellings(part: type[Part]) -> dict[str, str]:
    """Each key that may be written, with the field that it fills."""
    return {
        str(key): name
        for name, info in part.model_fields.items()
        for key in (info.validation_alias.choices if isinstance(info.validation_alias, AliasChoices) else [name])
    }


@cache
def required(part: type[Part]) -> list[str]:
    return [name for name, info in part.model_fields.items() if info.is_required()]


class Builder:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        # Paths that hold a blank. Later checks keep quiet about them.
        self.blanks: set[Path] = set()

    def activity(self, root: Node) -> Activity:
        return self.build(Shape(Activity), root, ())

    def build(self, shape: Shape, node: Node, path: Path) -> Any:
        if shape.json:
            return self.json(node)
        match node:
            case Faulty():
                return self.blank(shape, path)
            case Mapping() if shape.part:
                return self.part(shape, shape.part, node, path)
            case Mapping() if shape.entry:
                return {key: self.build(shape.entry, value, (*path, key)) for key, value in node.values.items()}
            case Sequence() if shape.item:
                return [self.build(shape.item, item, (*path, index)) for index, item in enumerate(node.items)]
            case Scalar() if shape.part and not required(shape.part) and not shape.part.shorthand and is_null(node):
                return shape.part()
            case Scalar() if node.text or node.style:
                return self.scalar(shape, node, path)
        return self.wrong_type(shape, node, path)

    def scalar(self, shape: Shape, node: Scalar, path: Path) -> Any:
        if shape.part and shape.part.shorthand:
            return shape.part.model_validate({shape.part.shorthand: node.text})
        if shape.one_or_many:
            return [node.text]
        if not (shape.text or shape.scalar):
            return self.wrong_type(shape, node, path)
        try:
            value = shape.adapter.validate_python(node.text if shape.text else node.value, strict=True)
        except ValidationError:
            return self.wrong_type(shape, node, path)
        return value if _is_json(value) else self.wrong_type(shape, node, path)

    def json(self, node: Node) -> Any:
        match node:
            case Mapping():
                return {key: self.json(value) for key, value in node.values.items()}
            case Sequence():
                return [self.json(item) for item in node.items]
            case Scalar():
                if _is_json(value := node.value):
                    return value
                fix = "Use an ordinary number, or put it in quotes to keep it as text"
                self.findings.error(node.start, f"{quote(node.text)} is not a number that can be stored", fix)
        return None

    def part(self, shape: Shape, part: type[Part], node: Mapping, path: Path) -> Part:
        keys, fields = spellings(part), shapes(part)
        if part.shorthand and len(node.keys) == 1:
            (key,) = node.keys
            if key not in keys and not self.findings.closest(key, keys):
                fix = "If it is text with a colon in it, put the whole text in straight double quotes"
                self.findings.error(node.start, f"{quote(key)} is read as a key, because a colon follows it", fix)
                return self.blank(shape, path)

        values: dict[str, Any] = {}
        for key, value in node.values.items():
            if (name := keys.get(key)) is None:
                continue
            if name in values:
                message = f"{quote(key)} repeats a key that is already here under its other name"
                self.findings.error(node.keys[key].start, message, "Keep only one of the two")
            elif name in required(part) or not is_null(value):
                values[name] = self.build(fields[name], value, (*path, key))
                if values[name] == [] and name in required(part) and isinstance(value, Sequence) and fields[name].item:
                    self.findings.error(value.start, f"{quote(key)} is empty", "Add at least one item")
                elif (*path, key) in self.blanks and fields[name].scalar and name not in required(part):
                    del values[name]

        missing = [name for name in required(part) if name not in values]
        for key in self.unknown_keys(part, node, path, missing):
            message = f"The required key {quote(key)} is missing"
            self.findings.error(node.start, message, f"Add {key}: {_help(part, key)}")
        values |= {name: self.blank(fields[name], (*path, name)) for name in missing}
        return part.model_construct(**values) if self.findings.has_errors else part.model_validate(values)

    def unknown_keys(self, part: type[Part], node: Mapping, path: Path, missing: list[str]) -> list[str]:
        """Reports them, and gives back the missing keys that none of them is a misspelling of."""
        keys = spellings(part)
        for key, written in node.keys.items():
            if key in keys or (not path and _holds_anchor(node.values[key])):
                continue
            meant = self.findings.closest(key, keys.keys() - node.keys.keys())
            fix = did_you_mean(key, meant) if meant else "Check its spelling and indentation, or remove it"
            if key[:1].isspace():
                fix = "Retype the special spaces before it as plain ones"
            if meant and (meant in missing or meant in _needed_here(part, node)):
                missing = [name for name in missing if name != meant]
                self.blanks.add((*path, meant))
                self.findings.error(written.start, f"Unknown key {quote(key)}, and {quote(meant)} is missing", fix)
            else:
                self.findings.warning(written.start, f"Unknown key {quote(key)} is ignored", fix)
        return missing

    def wrong_type(self, shape: Shape, node: Node, path: Path) -> Any:
        subject = _subject(path)
        expected = shape.expected()
        fix = f"Write {expected} here"
        match node:
            case Scalar() if not node.text:
                message = f"{subject} is empty"
                if self.findings.source[node.end : node.end + 10].lstrip(" ").startswith("#"):
                    fix = "A # starts a comment, so put text that begins with one in quotes"
            case Scalar():
                message = f"{subject} must be {expected}, not {quote(node.text)}"
                if shape.item:
                    fix = "Put each item on a line of its own, after a dash"
                elif shape.part:
                    fix = f"Give it keys such as {', '.join((required(shape.part) or _usual(shape.part))[:3])}"
                elif shape.scalar and node.style and Scalar(0, 0, text=node.text, typed=True).value != node.text:
                    message, fix = f"{subject} must be {expected}, not text in quotes", "Remove the quotes"
                elif shape.scalar:
                    fix = self.findings.suggest(node.text, expected.split(" or "), fix)
            case _:
                message = f"{subject} must be {expected}, not {'a list' if isinstance(node, Sequence) else 'a mapping'}"
                if shape.item and isinstance(node, Mapping):
                    fix = "Start each item with a dash"
                elif "text" in expected:
                    fix = "If it is text with a colon or brackets, put the whole text in straight double quotes"
                elif expected == "a mapping":
                    fix = "Write key: value lines, without dashes"
        self.findings.error(node.start, message, fix)
        return self.blank(shape, path)

    def blank(self, shape: Shape, path: Path) -> Any:
        self.blanks.add(path)
        return shape.blank()


def _needed_here(part: type[Part], node: Mapping) -> set[str]:
    """The keys that a step needs because of its other keys."""
    if part is not Step:
        return set()
    if "question" in node.keys:
        return {"buckets", "transitions"}
    return set() if "content_blocks" in node.keys else {"question", "content_blocks"}


def _is_json(value: object) -> bool:
    return not isinstance(value, float) or math.isfinite(value)


def _holds_anchor(node: Node) -> bool:
    children = node.values.values() if isinstance(node, Mapping) else node.items if isinstance(node, Sequence) else []
    return bool(node.anchor) or (not node.borrowed and any(map(_holds_anchor, children)))


def _usual(part: type[Part]) -> list[str]:
    return [key for key in ("content_blocks", "next_section_and_step") if key in spellings(part)] or [*spellings(part)]


def _help(part: type[Part], name: str) -> str:
    description = part.model_fields[name].description or ""
    return description[:1].lower() + description[1:].rstrip(".")


def _subject(path: Path) -> str:
    if not path:
        return "The file"
    return quote(path[-1]) if isinstance(path[-1], str) else f"Item {path[-1] + 1} of {quote(str(path[-2]))}"
