"""Connects the engine to the sandbox and to the models."""

import logging
from functools import partial
from random import Random

from activities.engine import FeedbackRequest, World, default_feedback_model
from activities.format.definitions import Activity
from activities.scripts import run_script

logger = logging.getLogger(__name__)


def real_world(activity: Activity, seed: int | str | None = None, *, model: bool = True) -> World:
    """Without `model`, nothing is asked of one, and the client library is not even imported."""
    if not model:
        return World(Random(seed), run_script)

    from activities.llm import gateway, writing

    def write_feedback(request: FeedbackRequest) -> str:
        try:
            return writing.feedback(request)
        except gateway.ModelUnavailable as error:
            logger.warning("Feedback was left out: %s", error.notice)
            return ""

    name_language = partial(writing.name_language, model=default_feedback_model(activity))
    return World(Random(seed), run_script, write_feedback, name_language)
