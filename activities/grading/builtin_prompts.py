"""The built-in model's prompts. Each ends with the start of the reply, so the next token is the decision."""

import json
import re
import tomllib
from collections.abc import Sequence

from activities.engine.requests import Question
from activities.grading.prompt import Messages
from activities.llm import prompts
from activities.llm.prompts import shorten

SORT = tomllib.loads(prompts.read("classify.sort.toml"))
CHECK = tomllib.loads(prompts.read("classify.check.toml"))
KIND = "Kind:"
# The bucket is always read as if the message were an answer, so that it is evidence apart from the kind.
BUCKET = f"{KIND} answer\nCategory:"
# Characters read of the step's blocks and of each metadata value. Instructions and the answer are read whole.
CONTEXT_LIMIT, VALUE_LIMIT = 300, 400


def sorting(question: Question, answer: str, confirmed: Sequence[tuple[str, str, str]] = ()) -> Messages:
    """The worked examples, the step with its own, and the answer. The reply goes on from `KIND` or `BUCKET`."""
    tasks = [(example["task"], example["messages"]) for example in SORT["tasks"]]
    turns = [("system", SORT["rules"])]
    for task, messages in [*tasks, (_task(question), [*confirmed, (answer, "", "")])]:
        for n, (said, kind, bucket) in enumerate(messages):
            turns.append(("user", ("" if n else f"{task}\n\n") + f"Student: {_quoted(said)}"))
            if kind:
                turns.append(("assistant", f"{KIND} {kind}\nCategory: {bucket}"))
    return [{"role": role, "content": content} for role, content in turns]


def checking(question: Question, answer: str) -> tuple[Messages, str]:
    """The messages, and the start of a reply that goes on with the answer's kind."""
    parts = []
    for example in CHECK["tasks"]:
        parts.append(f"Asked: {example['question']}")
        parts += [f"Reply: {_quoted(said)}\n{KIND} {kind}" for said, kind in example["messages"]]
    parts += [f"Asked: {_one_line(question.question)}", f"Reply: {_quoted(answer)}\n{KIND}"]
    return [{"role": "user", "content": CHECK["rules"]}], "\n\n".join(parts)


def _task(question: Question) -> str:
    lines = {
        "Lesson": shorten(_one_line(question.context), CONTEXT_LIMIT),
        "Question": question.question.strip(),
        "Notes": re.sub(r"\n\s*", "\n", question.instructions.strip()),
        "Categories": ", ".join(question.buckets),
        "State": prompts.state(question.metadata, VALUE_LIMIT),  # last, since it differs from student to student
    }
    return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)


def _quoted(said: str) -> str:
    """On one line and in quotation marks that it cannot close, so that it cannot pass for part of the prompt."""
    return json.dumps(said.strip(), ensure_ascii=False)


def _one_line(text: str) -> str:
    return " ".join(text.split())
