"""Reads an activity's text into its definitions, with every problem found in one pass."""

from collections.abc import Collection
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import yaml

from activities.format import check_flow, check_metadata, check_scripts, check_steps, syntax, tree
from activities.format.building import Builder
from activities.format.decoding import MAX_BYTES, UnreadableFile, check_size, decode
from activities.format.definitions import Activity
from activities.format.places import Places, Position
from activities.format.problems import Findings, Problem, Refused


@dataclass(frozen=True)
class Reading:
    source: str
    problems: list[Problem]
    # None if there is any error.
    activity: Activity | None = None
    places: Places | None = field(default=None, repr=False, compare=False)
    # As much as could be read, errors or not, for showing a draft. It is not safe to play.
    sketch: Activity | None = field(default=None, repr=False, compare=False)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "warning"]

    def position(self, *path: str | int) -> Position | None:
        """Where a value is written, by keys as spelt in the file: `position("sections", 0, "title")`."""
        return self.places.position(path) if self.places else None


def read_activity(source: str, models: Collection[str] | None = None) -> Reading:
    """`models` are the configured model names; without them, no name is warned about."""
    source = source.removeprefix("\ufeff")
    try:
        check_size(len(source.encode(errors="replace")))
    except UnreadableFile as error:
        return _unread(error.message, error.fix, source)
    findings = Findings(source)
    try:
        return _read(findings, models)
    except Refused as refusal:
        findings.refuse(refusal)
        return Reading(source, findings.problems)


def read_file(path: str | PathLike[str], models: Collection[str] | None = None) -> Reading:
    try:
        with Path(path).open("rb") as file:
            return read_activity(decode(file.read(MAX_BYTES + 1)), models)
    except OSError as error:
        return _unread(f"The file cannot be read: {error.strerror}", "Check its name and permissions")
    except UnreadableFile as error:
        return _unread(error.message, error.fix)


def _unread(message: str, fix: str, source: str = "") -> Reading:
    return Reading(source, [Problem(1, 1, "error", message, f"{fix}.")])


def _read(findings: Findings, models: Collection[str] | None) -> Reading:
    syntax.check_characters(findings.source)
    try:
        root = tree.compose(findings.source, findings)
    except yaml.MarkedYAMLError as error:
        raise syntax.explain(error, findings) from error
    if root is None:
        raise Refused(0, "The file is empty", "Start it with sections:, then a list of sections")
    builder = Builder(findings)
    activity = builder.activity(root)
    places = Places(root, findings, builder.blanks)
    check_steps.check(activity, places, models)
    check_metadata.check(activity, places)
    check_scripts.check(activity, places)
    check_flow.check(activity, places)
    return Reading(findings.source, findings.problems, None if findings.has_errors else activity, places, activity)
