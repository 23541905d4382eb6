"""A step to grade, and a script for the built-in model."""

import math

from activities.engine.requests import Question
from activities.format import read_activity
from activities.format.editing import to_yaml
from bench.mock_model import Reply


def gas_question(instructions, transitions, **fields):
    """A step with a bucket for each transition, and what the engine would ask about it."""
    written = {"step_id": "gas", "title": "Gas", "question": "Which gas do leaves take in?"}
    written |= {"buckets": list(transitions), "transitions": transitions, **fields}
    source = to_yaml({"sections": [{"section_id": "plants", "title": "Plants", "steps": [written]}]})
    step = read_activity(source).activity.steps["plants:gas"]
    return step, Question(
        step.key, "Leaves make sugar.", instructions, step.question, list(step.buckets), {"pot": 2}, ""
    )


def thinks(mock, kind="answer", bucket="correct", second_look="answer"):
    def respond(call):
        start = call.body["messages"][-1]["content"]
        word = second_look if "Asked:" in start else bucket if start.endswith("Category:") else kind
        return Reply(word, finish_reason="length", top={f" {word}": math.log(0.99), " the": math.log(0.001)})

    mock.respond = respond
