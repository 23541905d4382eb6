"""The controls on one form. It is built afresh for each request, so only what is shown can be changed."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from activities.editor.form.fields import Field, Kind, Options, Words
from activities.format import Reading, editing
from activities.format.definitions import Activity, Part
from activities.format.tree import Mapping, Path, Scalar
from activities.format.values import as_number

# () is the activity, (1,) its second section, and (1, 0) that section's first step. A rename leaves these alone.
Place = tuple[int, ...]


@dataclass
class Outcome:
    source: str
    renames: dict[str, str] = field(default_factory=dict)
    # The form to show next, if it is another, and the control to focus there.
    place: Place | None = None
    focus: str = ""


Change = str | editing.Edited | Outcome


@dataclass
class Control:
    name: str
    label: Words
    kind: Kind | None  # None for a button
    write: Callable[[str], Change]
    value: Any = ""
    path: Path | None = None
    help: Words = ""
    placeholder: Words = ""
    options: Options = ()
    # Options that lead to another form.
    leaving: tuple[str, ...] = ()
    sign: str = ""
    disabled: bool = False
    focus: str = ""
    problems: list[dict[str, str]] = field(default_factory=list)

    @property
    def multiline(self) -> bool:
        return "\n" in str(self.value)

    @property
    def invalid(self) -> bool:
        return any(problem["severity"] == "error" for problem in self.problems)

    def apply(self, value: str) -> Outcome:
        if self.disabled or (self.kind == "pick" and value not in dict(self.options)):
            raise editing.CannotEdit(_("That is not possible here."))
        change = self.write(value)
        if isinstance(change, Outcome):
            return change
        if isinstance(change, str):
            return Outcome(change, focus=self.focus)
        return Outcome(change.source, dict(change.renames), focus=self.focus)


def path_of(place: Place) -> Path:
    return tuple(name for pair in zip(("sections", "steps"), place, strict=False) for name in pair)


def unused(stem: str, taken: Iterable[str], joint: str = "_") -> str:
    names = set(taken)
    candidates = [stem, *(f"{stem}{joint}{number}" for number in range(2, len(names) + 2))]
    return next(name for name in candidates if name not in names)


class Sheet:
    def __init__(self, reading: Reading, activity: Activity, place: Place) -> None:
        self.reading, self.source, self.activity, self.place = reading, reading.source, activity, place
        self.path = path_of(place)
        self.controls: dict[str, Control] = {}

    def add(self, name: str, label: Words, kind: Kind | None, write: Callable[[str], Change], **more: Any) -> Control:
        self.controls[name] = Control(name, label, kind, write, **more)
        return self.controls[name]

    def button(self, name: str, label: Words, act: Callable[..., Change], *arguments: Any, **more: Any) -> Control:
        return self.add(name, label, None, lambda _value: act(*arguments), **more)

    def fields(self, prefix: str, part: Part, path: Path, fields: list[Field]) -> list[Control]:
        return [self.field(f"{prefix}{one.key}", part, path, one) for one in fields]

    def field(self, name: str, part: Part, path: Path, shown: Field) -> Control:
        definition, value = type(part).model_fields[shown.key], getattr(part, shown.key)
        # A block or rule that is written as plain text stays so.
        where = path if shown.key == part.shorthand and not self.keys(path) else (*path, shown.key)

        # A faulty value is shown as written, beside what is wrong with it.
        if (
            (places := self.reading.places)
            and places.is_blank(where)
            and isinstance(node := places.node(where), Scalar)
        ):
            value = node.text

        def write(typed: str) -> str:
            new = _parse(shown, typed, value)
            if not (shown.always or definition.is_required()) and (new in ("", None) or new == definition.default):
                return self.without(self.source, where)
            if new is None:
                raise editing.CannotEdit(_("Enter a number."))
            return editing.set_value(self.source, where, new)

        more = {"help": shown.help, "options": shown.options}
        return self.add(name, shown.label, shown.kind, write, value=_display(value), path=where, **more)

    def arrows(self, name: str, what: str, index: int, count: int, move: Callable[[int], Change]) -> list[Control]:
        """Buttons that move item `name.index`, and keep the focus on it."""
        ways = [("up", "↑", _("Move %s up"), index - 1), ("down", "↓", _("Move %s down"), index + 1)]
        return [
            self.button(
                f"{name}.{index}.{way}",
                label % what,
                move,
                to,
                sign=sign,
                disabled=not 0 <= to < count,
                focus=f"{name}.{to}.{way}",
            )
            for way, sign, label, to in ways
        ]

    def remover(self, name: str, what: str, path: Path, count: int, focus: str) -> Control:
        """Removing the last item removes the list too."""
        gone = path if count > 1 else path[:-1]
        return self.button(
            f"{name}.remove", _("Remove %s") % what, editing.remove, self.source, gone, sign="✕", focus=focus
        )

    def append(self, path: Path, count: int, item: Any) -> str:
        return editing.insert(self.source, path, count, item) if count else editing.set_value(self.source, path, [item])

    def without(self, source: str, path: Path) -> str:
        return editing.remove(source, path) if self.reading.position(*path) else source

    def keys(self, path: Path) -> list[str]:
        node = self.reading.places and self.reading.places.node(path)
        return list(node.keys) if isinstance(node, Mapping) else []

    def unshown(self, path: Path, *shown: str) -> list[str]:
        """The keys written here that no control so far stands for."""
        depth = len(path)
        paths = [control.path for control in self.controls.values() if control.path]
        covered = {other[depth] for other in paths if len(other) > depth and other[:depth] == path}
        return [key for key in self.keys(path) if key not in covered and key not in shown]


def _display(value: Any) -> str | bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value).removesuffix("\n")


def _parse(shown: Field, typed: str, old: Any) -> Any:
    if shown.kind == "tick":
        return bool(typed)
    if shown.kind != "number":
        # A block of text keeps the line end that its style gave it.
        ended = isinstance(old, str) and old.endswith("\n") and typed
        return f"{typed}\n" if ended else typed
    typed = typed.strip()
    for word, label in shown.options:
        if typed.casefold() in (word, str(label).casefold()):
            return word
    number = as_number(typed)
    if typed and (number is None or not math.isfinite(number)):
        raise editing.CannotEdit(_("Enter a number in digits, such as 3 or 2.5."))
    return number
