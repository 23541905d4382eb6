"""A JSON Schema for outside editors, made from the shapes that the reader itself accepts."""

from functools import cache
from typing import Any

from activities.format.building import Shape, required, shapes, spellings
from activities.format.definitions import Activity, Part, Step

Schema = dict[str, Any]
# The reader takes 1066 or yes as text, where another YAML parser gives a number or a boolean.
TEXT: Schema = {"type": ["string", "number", "boolean"]}
NULL: Schema = {"type": "null"}
STEP_RULES: Schema = {
    "if": {"required": ["question"], "properties": {"question": TEXT}},
    "then": {"required": ["buckets", "transitions"]},
    "else": {"required": ["content_blocks"]},
}


@cache
def json_schema() -> Schema:
    parts = {part.__name__: _part(part) for part in Part.__subclasses__()}
    parts[Step.__name__] |= STEP_RULES
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "OpenCompletion activity",
        **parts.pop(Activity.__name__),
        # Keys of the author's own may hold anchors at the top of a file.
        "additionalProperties": {"type": ["object", "array"]},
        "patternProperties": {"^(x-|_)": {}},
        "definitions": parts,
    }


def _part(part: type[Part]) -> Schema:
    properties = {
        key: {
            "description": part.model_fields[name].description,
            **_shape(shapes(part)[name], needed=name in required(part)),
        }
        for key, name in spellings(part).items()
    }
    return {"type": "object", "properties": properties, "required": required(part), "additionalProperties": False}


def _shape(shape: Shape, *, needed: bool, item: bool = False) -> Schema:
    if shape.json:
        return {}
    ways: list[Schema] = []
    if shape.text or shape.one_or_many or (shape.part and shape.part.shorthand):
        ways.append(TEXT)
    if shape.scalar:
        scalar = shape.adapter.json_schema()
        ways += [way for way in scalar.get("anyOf", [scalar]) if way != NULL]
    if shape.part:
        ways.append({"$ref": f"#/definitions/{shape.part.__name__}"})
    if shape.item:
        ways.append({"type": "array", "items": _shape(shape.item, needed=True), "minItems": int(needed and not item)})
    if shape.entry:
        ways.append({"type": "object", "additionalProperties": _shape(shape.entry, needed=True, item=True)})
    if not needed or (shape.part and not shape.part.shorthand and not required(shape.part)):
        ways.append(NULL)
    return ways[0] if len(ways) == 1 else {"anyOf": ways}
