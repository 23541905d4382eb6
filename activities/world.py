"""Connects the engine to the sandbox and to the models."""

import ast
import logging
from functools import partial
from random import Random
from typing import Any

from activities.engine import FeedbackRequest, ScriptOutcome, World, default_feedback_model
from activities.format.definitions import Activity
from activities.scripts import run_script

logger = logging.getLogger(__name__)


def real_world(activity: Activity, seed: int | str | None = None, *, model: bool = True) -> World:
    """A seed fixes chance, in scripts too. Without `model`, the client library is not even imported."""
    random = Random(seed)

    def run_seeded(source: str, metadata: dict[str, Any], answer: str) -> ScriptOutcome:
        return run_script(_seeded(source, random.getrandbits(32)), metadata, answer)

    scripts = run_script if seed is None else run_seeded
    if not model:
        return World(random, scripts)

    from activities.llm import gateway, writing

    def write_feedback(request: FeedbackRequest) -> str:
        try:
            return writing.feedback(request)
        except gateway.ModelUnavailable as error:
            logger.warning("Feedback was left out: %s", error.notice)
            return ""

    name_language = partial(writing.name_language, model=default_feedback_model(activity))
    return World(random, scripts, write_feedback, name_language)


def _seeded(source: str, seed: int) -> str:
    """The script, seeding its generators on its first line of imports so that line numbers do not move."""
    if "random" not in source:
        return source
    seeding = f"; __import__('random').seed({seed})"
    if "numpy" in source:
        seeding += f"; __import__('numpy').random.seed({seed})"
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom) and getattr(statement, "module", "") != "__future__":
            lines = source.encode().splitlines(keepends=True)  # the parser counts columns in bytes
            row, column = (statement.end_lineno or 1) - 1, statement.end_col_offset
            lines[row] = lines[row][:column] + seeding.encode() + lines[row][column:]
            return b"".join(lines).decode()
    return source
