"""Measure grading on labelled answers, with a step made of each question."""

import json
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from activities.engine import TurnFailed
from activities.engine.requests import Question
from activities.format.definitions import Step
from activities.grading.classifier import Grade, grade
from activities.grading.examples import Example
from activities.grading.names import plain
from people.tables import UnreadableTable, read_tables

BUCKETS = ["correct", "contradictory", "incorrect"]
BANDS = 5


class Case(NamedTuple):
    question_id: str
    question: str
    reference: str
    answer: str
    label: str


class Result(NamedTuple):
    case: Case
    grade: Grade
    seconds: float

    @property
    def right(self) -> bool:
        return self.grade.bucket == self.case.label


def read_cases(file: Path) -> list[Case]:
    """Raises OSError or UnreadableTable."""
    table = read_tables(file.read_bytes(), lambda cells: {"answer", "label"} <= set(map(plain, cells)))[0]
    names = [plain(cell) for cell in table.header.cells] if table.header else []
    if missing := [name for name in Case._fields if name not in names]:
        raise UnreadableTable(f"It needs a header with the columns {', '.join(missing)}.")
    cases = []
    for row in table.rows:
        case = Case(*(row.cell(names.index(name)) for name in Case._fields))
        if empty := [name for name in ("question_id", "question", "label") if not getattr(case, name)]:
            raise UnreadableTable(f"Row {row.number} has no {empty[0]}.")
        cases.append(case._replace(label="_".join(unicodedata.normalize("NFC", case.label).casefold().split())))
    return cases


def buckets_of(cases: Sequence[Case]) -> list[str]:
    """The usual three, unless the file has labels of its own."""
    labels = {case.label for case in cases}
    return BUCKETS if labels <= set(BUCKETS) else sorted(labels)


def step_of(case: Case, buckets: list[str]) -> tuple[Step, Question]:
    instructions = f"Reference answer: {case.reference}" if case.reference else ""
    fields = {"question": case.question, "buckets": buckets, "transitions": {bucket: {} for bucket in buckets}}
    step = Step.model_validate_json(json.dumps({"step_id": "question", "title": case.question_id, **fields}))
    return step, Question(case.question_id, "", instructions, case.question, buckets, {}, "")


def graded(cases: Sequence[Case], confirmed: Sequence[Case], per_question: int | None) -> Iterator[Result]:
    """A question's answers are graded together, as a class's would be."""
    examples = defaultdict(list)
    for case in confirmed:
        examples[case.question_id].append(Example(case.answer, case.label))
    buckets = buckets_of([*cases, *confirmed])
    for case in sorted(cases, key=lambda case: case.question_id):
        step, question = step_of(case, buckets)
        began = time.perf_counter()
        try:
            verdict = grade(step, question, case.answer, examples[case.question_id][:per_question])
        except TurnFailed:
            verdict = Grade("", {}, "failed", sure=False)
        yield Result(case, verdict, time.perf_counter() - began)


def figures(results: Sequence[Result]) -> dict[str, Any]:
    decided = [result.right for result in results if result.grade.sure]
    stages = [result.grade.stage for result in results]
    labels = {name for result in results for name in (result.case.label, result.grade.bucket) if name}
    return {
        "n": len(results),
        "accuracy": mean(float(result.right) for result in results),
        "macro_f1": mean(_f1(results, label) for label in labels),
        "decided": len(decided) / len(results),
        "decided_accuracy": sum(decided) / len(decided) if decided else None,
        "seconds_per_answer": mean(result.seconds for result in results),
        "calibration_error": _calibration_error(results),
        "stages": {stage: stages.count(stage) for stage in sorted(set(stages))},
    }


def _f1(results: Sequence[Result], label: str) -> float:
    hits = sum(result.right for result in results if result.case.label == label)
    return 2 * hits / sum((result.case.label == label) + (result.grade.bucket == label) for result in results)


def _calibration_error(results: Sequence[Result]) -> float | None:
    """The mean gap between confidence and accuracy, in bands of confidence."""
    gaps = defaultdict(list)
    for result in results:
        if (confidence := result.grade.probabilities.get(result.grade.bucket)) is not None:
            gaps[min(int(confidence * BANDS), BANDS - 1)].append(confidence - result.right)
    return sum(abs(sum(band)) for band in gaps.values()) / sum(map(len, gaps.values())) if gaps else None
