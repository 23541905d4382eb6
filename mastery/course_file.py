"""Reading and writing `course.yaml`. Pure."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from activities.format import syntax, tree
from activities.format.problems import Findings, Refused, quote
from mastery.definition import ActivityEntry, Outline, Share, SkillEntry

NAME = "course.yaml"
SUFFIX = ".activity.yaml"


class BadCourseFile(Exception):
    def __init__(self, errors: list[str]) -> None:
        super().__init__("\n".join(errors))
        self.errors = errors


class WrittenSkill(SkillEntry):
    model_config = ConfigDict(extra="forbid")


class WrittenActivity(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: str = Field(min_length=1, max_length=250)
    required: bool = True
    pass_mark: int | None = Field(None, ge=0, le=100)
    # By section_id:step_id, then by bucket.
    scores: dict[str, dict[str, Share | None]] = {}

    @property
    def id(self) -> str:
        path = PurePosixPath(self.file)
        return path.name.removesuffix(SUFFIX) if path.name.endswith(SUFFIX) else path.stem


class WrittenCourse(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    title: str = Field(min_length=1, max_length=200)
    description: str = ""
    skills: list[WrittenSkill] = []
    activities: list[WrittenActivity] = []

    def outline(self) -> Outline:
        """With no slugs yet, and with scores still keyed as they were written."""
        return Outline(
            title=self.title,
            description=self.description,
            skills=[SkillEntry(**skill.model_dump()) for skill in self.skills],
            activities=[ActivityEntry(id=each.id, **each.model_dump(exclude={"file"})) for each in self.activities],
        )


def read(source: str) -> WrittenCourse:
    findings = Findings(source.removeprefix("\ufeff"))
    try:
        if (course := _read(findings)) and not findings.has_errors:
            return course
    except Refused as refusal:
        findings.refuse(refusal)
    raise BadCourseFile([problem.describe(NAME) for problem in findings.problems if problem.severity == "error"])


def write(outline: Outline, files: Mapping[str, str] | None = None) -> str:
    """An activity's file is ID.activity.yaml unless `files` says otherwise. Key its scores by section_id:step_id."""
    written = outline.model_dump(exclude_defaults=True)
    written["activities"] = [
        {"file": (files or {}).get(entry.id, entry.id + SUFFIX), "required": entry.required}
        | entry.model_dump(include={"pass_mark", "scores"}, exclude_defaults=True)
        for entry in outline.activities
    ]
    return yaml.dump(written, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=120)


def _read(findings: Findings) -> WrittenCourse | None:
    syntax.check_characters(findings.source)
    try:
        root = tree.compose(findings.source, findings)
    except yaml.MarkedYAMLError as error:
        raise syntax.explain(error, findings) from error
    if not isinstance(root, tree.Mapping):
        raise Refused(0, "This is not a course", "Start it with title:, then skills: and activities:")
    try:
        course = WrittenCourse.model_validate(_plain(root))
    except ValidationError as invalid:
        for fault in invalid.errors()[:20]:
            name = quote(next((part for part in reversed(fault["loc"]) if isinstance(part, str)), NAME))
            message, fix = {
                "missing": (f"{name} is missing", "Add it"),
                "extra_forbidden": (f"{name} is not a key of a course", "Correct its spelling, or remove it"),
                "model_type": (f"An item of {name} is not a mapping", "Write it as keys with values"),
            }.get(fault["type"], (f"{name} has a value that cannot be used", fault["msg"]))
            findings.error(_offset(root, fault["loc"]), message, fix)
        return None
    for index, activity in enumerate(course.activities):
        path = PurePosixPath(activity.file)
        outside = path.is_absolute() or any(part.startswith(".") for part in path.parts)
        if outside or not activity.id or not activity.file.isprintable() or set(activity.file) & set("\\:"):
            message = f"{quote(activity.file)} is not a file in the course's folder"
            findings.error(_offset(root, ("activities", index, "file")), message, f"Put the file beside {NAME}")
    return course


def _plain(node: tree.Node, depth: int = 0) -> Any:
    """Scalars stay as written, so that a skill called 1066 or no is text. An empty key is an absent one."""
    if isinstance(node, tree.Mapping):
        # Deeper down are scores, where null means no evidence.
        kept = {key: value for key, value in node.values.items() if depth > 2 or not tree.is_null(value)}
        return {key: _plain(value, depth + 1) for key, value in kept.items()}
    if isinstance(node, tree.Sequence):
        return [_plain(item, depth + 1) for item in node.items]
    return node.text if isinstance(node, tree.Scalar) and not tree.is_null(node) else None


def _offset(node: tree.Node, path: tuple[str | int, ...]) -> int:
    for part in path:
        if isinstance(node, tree.Mapping) and part in node.values:
            node = node.values[str(part)]
        elif isinstance(node, tree.Sequence) and isinstance(part, int):
            node = node.items[part]
    return node.start
