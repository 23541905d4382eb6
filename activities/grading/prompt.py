"""The classifier's prompt. All that is the same for every answer comes first, so a server can reuse its reading."""

import tomllib
from string import ascii_uppercase

from activities.engine.requests import Question
from activities.grading.names import plain
from activities.llm import prompts
from activities.llm.prompts import shorten

# Servers give the probabilities of at most 20 tokens.
LETTERS = ascii_uppercase[:20]
MEANINGS = {
    name: meaning
    for meaning, names in tomllib.loads(prompts.read("classify.buckets.toml"))["meanings"].items()
    for name in names
}
# Characters read of the step's blocks and of each metadata value. Instructions and the answer are read whole.
BUILTIN_LIMITS, OUTSIDE_LIMITS = (800, 400), (24_000, 8000)


def messages(
    question: Question, answer: str, *, builtin: bool, lettered: bool, again: bool = False
) -> list[dict[str, str]]:
    buckets = question.buckets
    context_limit, value_limit = BUILTIN_LIMITS if builtin else OUTSIDE_LIMITS
    marks = [f"{letter}." for letter in LETTERS[: len(buckets)]] if lettered else ["-"] * len(buckets)
    return prompts.messages(
        "classify",
        context=shorten(question.context, context_limit),
        question=question.question,
        instructions=question.instructions,
        options="\n".join(f"{mark} {_described(bucket)}" for mark, bucket in zip(marks, buckets, strict=True)),
        letters=f"A to {LETTERS[len(buckets) - 1]}" if lettered else "",
        names="" if lettered else ", ".join(buckets),
        state=prompts.state(question.metadata, value_limit),
        names_again=", ".join(buckets) if again else "",
        answer=answer.strip() or "(nothing)",
    )


def _described(bucket: str) -> str:
    meaning = MEANINGS.get(plain(bucket))
    return f"{bucket} ({meaning})" if meaning else bucket
