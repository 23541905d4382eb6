"""Finding where a value was written, by its path of keys and list indexes."""

from collections.abc import Iterator
from dataclasses import dataclass

from activities.format.definitions import Activity, Step
from activities.format.problems import Findings
from activities.format.tree import Mapping, Node, Path, Scalar, Sequence, is_null


@dataclass(frozen=True)
class Position:
    """`source[start:end]` is the value as written, with any quotes or anchor. Lines and columns count from 1."""

    line: int
    column: int
    start: int
    end: int
    # Where its key starts; the same as `start` for a list item.
    key_start: int
    # It comes by an alias or a merge, so editing its text may change other places too.
    borrowed: bool


class Places:
    def __init__(self, root: Node, findings: Findings, blanks: set[Path]) -> None:
        self.root, self.findings, self.blanks = root, findings, blanks

    def _descend(self, path: Path) -> list[tuple[Node, Node]]:
        """The (key, value) at each level from the root, as far as the path exists."""
        node = self.root
        trail = [(node, node)]
        for name in path:
            if isinstance(node, Mapping) and isinstance(name, str) and name in node.keys:
                trail.append((node.keys[name], node := node.values[name]))
            elif isinstance(node, Sequence) and isinstance(name, int) and 0 <= name < len(node.items):
                trail.append((node := node.items[name], node))
            else:
                break
        return trail

    def node(self, path: Path) -> Node | None:
        trail = self._descend(path)
        return trail[-1][1] if len(trail) > len(path) else None

    def position(self, path: Path) -> Position | None:
        trail = self._descend(path)
        if len(trail) <= len(path):
            return None
        key, node = trail[-1]
        borrowed = any(value.borrowed for _, value in trail)
        return Position(*self.findings.line_and_column(node.start), node.start, node.end, key.start, borrowed)

    def is_given(self, path: Path) -> bool:
        return (node := self.node(path)) is not None and not is_null(node)

    def spelt(self, path: Path, *keys: str) -> Path:
        """The path of whichever of a field's spellings was used."""
        return next(((*path, key) for key in keys if self.node((*path, key))), (*path, keys[0]))

    def is_blank(self, path: Path) -> bool:
        """Whether the value, or something that holds it, was too faulty to read."""
        return bool(self.blanks) and any(path[:length] in self.blanks for length in range(len(path) + 1))

    def offset(self, path: Path, *, key: bool = False, text: str = "", line: int = 0) -> int:
        """Where a value starts; or its key, some text in it, or a line of it when it is a `|` block."""
        name, node = self._descend(path)[-1]
        source = self.findings.source
        if text and (found := source.find(text, node.start, node.end)) >= 0:
            return found
        if line and isinstance(node, Scalar) and node.style == "|" and not node.borrowed:
            first, _ = self.findings.line_and_column(node.start)
            return self.findings.first_word(first + min(line, len(node.text.splitlines())))
        return name.start if key else node.start

    def error(self, path: Path, message: str, fix: str, *, key: bool = False, text: str = "", line: int = 0) -> None:
        if not self.is_blank(path):
            self.findings.error(self.offset(path, key=key, text=text, line=line), message, fix)

    def warning(self, path: Path, message: str, fix: str, *, key: bool = False, text: str = "", line: int = 0) -> None:
        if self.findings.wants_warnings and not self.is_blank(path):
            self.findings.warning(self.offset(path, key=key, text=text, line=line), message, fix)


def steps_with_paths(activity: Activity) -> Iterator[tuple[Path, Step]]:
    for section_index, section in enumerate(activity.sections):
        for step_index, step in enumerate(section.steps):
            yield ("sections", section_index, "steps", step_index), step
