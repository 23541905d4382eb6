"""Writes a lesson as an activity. Whatever a model wrote stays inert: no links, templates or scripts."""

import re
from typing import Any

from activities.format import read_activity
from activities.format.editing import to_yaml
from activities.importers import wording
from activities.importers.questions import abridged
from activities.walking import Walker
from activities.world import real_world
from mastery.definition import SkillEntry
from mastery.drafting import charts, marks
from mastery.drafting.brief import Brief
from mastery.drafting.lesson import Chart, Lesson, Part, Question
from mastery.drafting.phrases import Phrases, phrases_for

Data = dict[str, Any]
# An activity has one section, so a step keeps its key whatever the skill is called.
SECTION = "lesson"
FALLBACK_NOTE = "# Fallback: made from the source without a model. Read it closely before you publish it.\n"
WALKS = 10
# An answer this short is likely to be typed just so, and then needs no model.
SHORT_ANSWER_WORDS = 4
_FILE_REFERENCE = re.compile(r"media/(?=\w)")


def compose(lesson: Lesson, skill: SkillEntry, brief: Brief, fallback: bool = False) -> tuple[str, dict[str, bytes]]:
    """The activity's YAML, and the files to attach to it under these names."""
    steps, files, title = [], {}, _line(skill.name)
    say = phrases_for(lesson)
    if blocks := _explanation(lesson):
        steps.append({"step_id": "explanation", "title": title, "content_blocks": blocks})
    if lesson.chart and lesson.chart.points:
        files[charts.file_name(lesson.chart)] = charts.draw(lesson.chart)
        steps.append(_chart(lesson.chart, say))
    probes_last = sorted(enumerate(lesson.questions), key=lambda each: each[1].probe is not None)
    steps += [_question(question, _step_id(index), brief, say) for index, question in probes_last]
    steps.append({"step_id": "finish", "title": say.finished, "content_blocks": [say.end]})
    activity = {
        "title": title,
        "description": _line(skill.summary),
        "tokens_for_ai_rubric": "Say which of these ideas the learner has shown, and name one to practise next.",
        "sections": [{"section_id": SECTION, "title": title, "skill": skill.id, "steps": steps}],
    }
    return (FALLBACK_NOTE if fallback or lesson.fallback else "") + to_yaml(_filled(activity)), files


def faults(source: str) -> list[str]:
    """The validator's errors and warnings, and whatever goes wrong in playing it. No model is called."""
    reading = read_activity(source)
    found = [f"Line {problem.line}: {problem.message}" for problem in (*reading.errors, *reading.warnings)]
    if (activity := reading.activity) is None:
        return found
    if activity.has_scripts or activity.has_programs:
        return [*found, "A drafted activity may not run code."]
    found += [f"The step {key} has an empty question." for key, step in activity.steps.items() if step.question == ""]
    walk = Walker(activity, real_world(activity, 0, model=False)).walk(WALKS)
    found += filter(None, [walk.fault, *walk.warnings.values()])
    if not walk.fault:
        found += [f"The step {key} is never reached." for key in activity.steps if key not in walk.reached]
        found += ["A run does not come to an end."] * (walk.ended < walk.runs)
    return found


def key_of(part: Part) -> str:
    return f"{SECTION}:{_step_id(part)}"


def part_at(lesson: Lesson, step_key: str) -> Part | None:
    """The part of the lesson that a step was made from, given its key or its id. None for any other step."""
    parts: list[Part] = ["explanation", *range(len(lesson.questions))]
    if lesson.chart:
        parts.append("chart")
    return next((part for part in parts if step_key in (key_of(part), _step_id(part))), None)


def _step_id(part: Part) -> str:
    return f"question_{part + 1}" if isinstance(part, int) else part


def _explanation(lesson: Lesson) -> list[str]:
    blocks = [_no_files(marks.with_listings(paragraph)) for paragraph in lesson.explanation]
    for quotation in lesson.quotations:
        if text := _inline(quotation.text):
            cite = _inline(quotation.cite)
            blocks.append(f"> {text}\n>\n> — {cite}" if cite else f"> {text}")
    return list(filter(None, blocks))


def _chart(chart: Chart, say: Phrases) -> Data:
    numbered = charts.labels(chart) is None
    rows = [(say.item, chart.unit.strip() or say.value)]
    for number, point in enumerate(chart.points, 1):
        rows.append((f"({number}) {point.label}" if numbered else point.label, charts.figure(point.value)))
    lines = ["| " + " | ".join(_cell(cell) for cell in row) + " |" for row in rows]
    # A picture's description drops escaped signs, so they are left out of it.
    described = " ".join(re.sub(r"[^\w\s.,:;%°'’/+-]|_|(?<=metadata)\.", " ", charts.description(chart)).split())
    title, cite = _inline(chart.title), _inline(chart.cite)
    blocks = [
        (f"### {title}\n\n" if title else "") + f"![{_line(described)}](media/{charts.file_name(chart)})",
        "\n".join([lines[0], "|---|---|", *lines[1:]]) + (f"\n\n{say.source} {cite}" if cite else ""),
    ]
    return {"step_id": "chart", "title": abridged(_line(chart.title)) or say.chart, "content_blocks": blocks}


def _question(question: Question, step_id: str, brief: Brief, say: Phrases) -> Data:
    answer, hint = _line(question.answer), _markdown(question.hint)
    solution = _markdown(question.solution) or _markdown(question.answer)
    if cite := _inline(question.cite):
        solution += f" ({cite})"
    wrong = {_line(each.text): _line(each.misconception) for each in question.wrong}
    wrong = {label: idea for label, idea in wrong.items() if label and label != answer}
    if question.choices and wrong and answer:
        sorting, others = _choices(answer, wrong, f"{SECTION}:{step_id}", say)
    else:
        sorting, others = _own_words(answer, say)
    transitions = {"correct": {"content_blocks": [f"{say.right} {solution}".strip()]}, **others}
    step = {
        "step_id": step_id,
        "title": abridged(_line(marks.unmarked(question.text))) or step_id,
        "level": question.level,
        "probe": question.probe,
    }
    helping = {
        # Advanced learners get a second try of their own first.
        "hints": [{"attempt": 2 if brief.learners == "advanced" else 1, "text": hint}] if hint else None,
        "solution": solution,
    }
    asking = _filled(step) | {"question": _no_files(marks.with_listings(question.text))} | sorting | _filled(helping)
    return asking | {"buckets": list(transitions), "transitions": transitions}


def _choices(answer: str, wrong: dict[str, str], key: str, say: Phrases) -> tuple[Data, Data]:
    """How answers are sorted, and the transitions for wrong ones. Choices that show one mistake share a bucket."""
    ideas = dict.fromkeys(filter(None, wrong.values()))
    buckets = {idea: f"mistake_{number}" for number, idea in enumerate(ideas, 1)}
    choices = {answer: "correct"} | {label: buckets.get(idea, "incorrect") for label, idea in wrong.items()}
    told = [f"“{label}” is {bucket}." for label, bucket in choices.items() if bucket != "incorrect"]
    transitions: Data = {
        bucket: {
            "misconception": idea,
            "score": 0,
            "content_blocks": [say.mistaken.format(_inline(idea))],
            "next_section_and_step": key,
        }
        for idea, bucket in buckets.items()
    }
    instructions = wording.for_model(" ".join([*told, "Anything else is incorrect."]))
    sorting = {"choices": choices, "shuffle": True, "tokens_for_ai": instructions}
    # The room gives its own verdict, so a plain miss needs no words.
    return sorting, transitions | {"incorrect": {}}


def _own_words(answer: str, say: Phrases) -> tuple[Data, Data]:
    """The instructions say nothing but the model answer, or the grader would not compare answers with it."""
    sorting: Data = {"match": {"correct": [answer]}} if 0 < len(answer.split()) <= SHORT_ANSWER_WORDS else {}
    sorting["tokens_for_ai"] = wording.for_model(f"Model answer: {answer}") if answer else ""
    nudge = {"content_blocks": [say.nudge], "counts_as_attempt": False}
    return sorting, {"incorrect": {}, "off_topic": nudge}


def _markdown(text: str) -> str:
    return _no_files(marks.prose(text))


def _inline(text: str) -> str:
    return _markdown(wording.one_line(text))


def _cell(text: str) -> str:
    return _inline(text.replace("|", "¦"))


def _line(text: str) -> str:
    return _no_files(wording.one_line(text))


def _no_files(text: str) -> str:
    """Anywhere in an activity, media/NAME asks for an attachment. The joiner is invisible."""
    return _FILE_REFERENCE.sub(f"media{wording.WORD_JOINER}/", text)


def _filled(fields: Data) -> Data:
    return {key: value for key, value in fields.items() if value}
