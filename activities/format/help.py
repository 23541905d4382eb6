"""Help on the field that is written at some place in the text."""

from dataclasses import dataclass

from activities.format.building import Shape, required, shapes, spellings
from activities.format.definitions import Activity, Part
from activities.format.reading import Reading
from activities.format.tree import Mapping, Node, Sequence


@dataclass(frozen=True)
class FieldHelp:
    key: str
    description: str
    expects: str
    required: bool


def help_at(reading: Reading, line: int, column: int) -> tuple[FieldHelp | None, list[FieldHelp]]:
    """The innermost field at that place, and the fields that could be added beside it."""
    if reading.places is None:
        return None, [_help(Activity, key) for key in spellings(Activity) if not reading.source.strip()]
    offset = reading.places.findings.offset_in_text(line, column)
    shape: Shape | None = Shape(Activity)
    node: Node | None = reading.places.root
    here, others = None, []
    while shape and node:
        if isinstance(node, Sequence):
            shape, node = shape.item, next((item for item in reversed(node.items) if item.start <= offset), None)
        elif isinstance(node, Mapping):
            key = max((key for key in node.keys.values() if key.start <= offset), key=lambda k: k.start, default=None)
            name = key.text if key else ""
            if part := shape.part:
                fields = spellings(part)
                used = {fields.get(written) for written in node.keys}
                others = [_help(part, spelling) for spelling, field in fields.items() if field not in used]
                if key:
                    here = _help(part, name) if name in fields else None
                shape = shapes(part)[fields[name]] if name in fields else None
            else:
                shape = shape.entry
            node = node.values.get(name)
        else:
            break
    return here, others


def _help(part: type[Part], key: str) -> FieldHelp:
    name = spellings(part)[key]
    description = part.model_fields[name].description or ""
    return FieldHelp(key, description, shapes(part)[name].expected(), name in required(part))
