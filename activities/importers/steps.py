"""Lays questions out as an activity's sections and steps."""

import re
import unicodedata
from typing import Any

from activities.format.definitions import RETRY_NAMES, MatchRule
from activities.importers.questions import Answer, Question, abridged
from activities.importers.wording import for_model, from_text

Data = dict[str, Any]
REPLIES = {"correct": "Correct.", "partial_understanding": "Partly right.", "incorrect": "Not quite."}
# Keeps a number that is out of range away from the model, which might think it near enough.
ANY_NUMBER = r"[-+]?\d+(\.\d+)?"


def activity(title: str, questions: list[Question]) -> Data:
    sections: dict[str, Data] = {}
    for number, question in enumerate(questions, 1):
        name = question.section or title
        folded = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if folded not in sections:
            sections[folded] = {"section_id": _section_id(name, sections), "title": name, "steps": []}
        sections[folded]["steps"] += _steps(question, sections[folded]["section_id"], f"q{number}")
    return {"title": title, "sections": list(sections.values())}


def _section_id(name: str, sections: dict[str, Data]) -> str:
    words = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower())
    stem = "_".join(words)[:30].rstrip("_") or "section"
    return _unused(stem, {section["section_id"] for section in sections.values()})


def _unused(stem: str, taken: set[str]) -> str:
    return next(name for n in range(1, len(taken) + 2) if (name := stem if n == 1 else f"{stem}_{n}") not in taken)


def _steps(question: Question, section_id: str, step_id: str) -> list[Data]:
    title = question.title or abridged(question.text.line) or step_id
    step: Data = {"step_id": step_id, "title": title}
    explanation = [question.explanation.markdown]
    if question.kind == "description":
        step["content_blocks"] = [question.text.markdown]
    else:
        step["question"] = question.text.markdown
        step |= _essay() if question.kind == "essay" else _marked(question, f"{section_id}:{step_id}")
        if question.hints:
            step["hints"] = [{"attempt": n, "text": hint.markdown} for n, hint in enumerate(question.hints, 1)]
    if question.kind == "select_all":
        replies = [answer for answer in question.answers if answer.feedback.markdown]
        explanation += [f"{from_text(answer.text).markdown}: {answer.feedback.markdown}" for answer in replies]
    if not any(explanation):
        return [step]
    # A step of its own, so that those who run out of attempts read it too.
    blocks = list(filter(None, explanation))
    return [step, {"step_id": f"{step_id}_explained", "title": f"Explanation: {title}", "content_blocks": blocks}]


def _essay() -> Data:
    return {
        "tokens_for_ai": "Any real attempt at the question is answered. Anything else is limited_effort.",
        "buckets": ["answered", "limited_effort"],
        "transitions": {
            "answered": {
                "ai_feedback": {"tokens_for_ai": "Say what is good in the answer, and one way to improve it."}
            },
            "limited_effort": {"content_blocks": ["Please say a little more."]},
        },
    }


def _marked(question: Question, key: str) -> Data:
    buckets, transitions = _buckets(question, key)
    placed = list(zip(question.answers, buckets, strict=True))
    step: Data = {"tokens_for_ai": _instructions(question, placed)}
    if question.kind == "typed":
        match: dict[str, list[Any]] = {}
        for answer, bucket in placed:
            match.setdefault(bucket, []).append(_rule(answer.rule) if answer.rule else answer.text)
        is_numeric = all(answer.rule and answer.rule.number is not None for answer in question.answers)
        # The first rule to fit wins, so this one can only come last.
        if is_numeric and "incorrect" not in list(match)[:-1]:
            match.setdefault("incorrect", []).append({"pattern": ANY_NUMBER})
        step["match"] = match
    else:
        step["choices"] = {answer.text: bucket for answer, bucket in placed}
    if question.kind == "select_all":
        step["select_all"] = True
    if question.shuffle:
        step["shuffle"] = True
    return step | {"buckets": list(transitions), "transitions": transitions}


def _buckets(question: Question, key: str) -> tuple[list[str], dict[str, Data]]:
    """Each answer's bucket, and the transitions. Answers with the same score and reply share a bucket."""
    if question.kind == "select_all":
        outcomes = [(float(answer.score > 0), "") for answer in question.answers]
    else:
        outcomes = [(answer.score, answer.feedback.markdown) for answer in question.answers]
    names: dict[tuple[float, str], str] = {}
    transitions: dict[str, Data] = {}
    # `incorrect` itself takes any other answer, so it must not carry the reply to a particular one.
    for score, reply in sorted(dict.fromkeys([(0.0, ""), *outcomes]), key=lambda outcome: -outcome[0]):
        stem = "correct" if score == 1 else "partial_understanding" if score else "incorrect"
        name = names[score, reply] = _unused(stem, set(transitions))
        usual = (question.if_wrong.markdown if not score else "") or REPLIES[stem]
        transitions[name] = {"content_blocks": [reply or usual]}
        if 0 < score < 1:
            transitions[name]["score"] = score
        if score < 1 and name not in RETRY_NAMES:
            transitions[name]["next_section_and_step"] = key
    return [names[outcome] for outcome in outcomes], transitions


def _instructions(question: Question, placed: list[tuple[Answer, str]]) -> str:
    if question.kind == "select_all":
        wanted = "; ".join(answer.text for answer, bucket in placed if bucket == "correct")
        return for_model(
            f"An answer that gives all of these and no others is correct: {wanted}\nAny other is incorrect."
        )
    lines = [f"An answer that means “{answer.text}” is {bucket}." for answer, bucket in placed if bucket != "incorrect"]
    return for_model("\n".join([*lines, "Any other is incorrect."]))


def _rule(rule: MatchRule) -> Data:
    fields = rule.model_dump(exclude_defaults=True)
    return {
        key: int(value) if isinstance(value, float) and value.is_integer() else value for key, value in fields.items()
    }
