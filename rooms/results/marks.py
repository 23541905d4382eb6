"""One author's answers in a run, packed by the database into one short text: "12:0 12:1 13:0.5? 14:".

Each word is a step's id and a score, with a question mark if the grade is provisional. A school's report would
otherwise fetch half a million rows. Nothing is scored here, so `mastery.scoring` stays the only rule.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db.models import Func, OuterRef, Subquery, TextField

from rooms.models import Answer
from rooms.results.rule import Graded

PROVISIONAL = "?"


class _Word(Func):
    output_field = TextField()

    def as_sql(self, compiler: Any, connection: Any, *_args: Any, **_options: Any) -> tuple[str, list[Any]]:
        step, score, provisional = (compiler.compile(column)[0] for column in self.get_source_expressions())
        # SQLite's cast would drop digits. It is slow to print any real number, and most scores are 0 or 1.
        exact = f"quote({score})" if connection.vendor == "sqlite" else f"CAST({score} AS text)"
        figure = f"CASE WHEN {score} = 1 THEN ':1' WHEN {score} = 0 THEN ':0' WHEN {score} IS NULL THEN ':'"
        doubt = f"CASE WHEN {provisional} THEN '{PROVISIONAL}' ELSE '' END"
        return f"COALESCE({step}, 0) || {figure} ELSE ':' || {exact} END || {doubt}", []


class _Joined(Subquery):
    def as_sql(self, compiler: Any, connection: Any, *_args: Any, **_options: Any) -> tuple[str, Any]:
        words, parameters = super().as_sql(compiler, connection)
        join = "group_concat" if connection.vendor == "sqlite" else "string_agg"
        return f"(SELECT {join}(word, ' ') FROM {words} words)", parameters


def packed(run: str, author: str) -> Subquery:
    """For annotating rows that have these two fields. It is null where they gave no answer."""
    answers = Answer.objects.filter(run=OuterRef(run), author=OuterRef(author)).order_by("pk")
    return _Joined(answers.values(word=_Word("step", "score", "provisional")))


def unpacker(step_keys: dict[int, str]) -> Callable[[str], Graded]:
    """Gives each graded answer's step and score, oldest first."""

    @cache
    def mark(word: str) -> tuple[str, float | None] | None:
        step, score = word.removesuffix(PROVISIONAL).split(":")
        # Only the turn that applies an answer gives it a step.
        return (step_keys[int(step)], float(score) if score else None) if int(step) else None

    return cache(lambda text: tuple(filter(None, map(mark, text.split()))))
