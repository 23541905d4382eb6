"""Reads a model's labelled lines into the parts of a lesson, leniently. Pure."""

import math
import re
from collections import defaultdict

from mastery.drafting import grounding
from mastery.drafting.lesson import LONGEST_LINE, LONGEST_PARAGRAPH, Chart, Point, Question, WrongAnswer

LABELLED = re.compile(
    r"^[\s*#>\d.)-]*(?:correct |right )?(question|answer|wrong|why|hint|mistake|title|unit|point)"
    r"(?: answer)?(?: \d)?\s?\**[:：](?:\*\*)?(.*)",
    re.IGNORECASE,
)
LETTERED = re.compile(r"^\(?[A-Da-d]\)\s+")
POINTING = re.compile(
    r",? ?\b(?:according to|based on|as (?:stated|described|mentioned) in) (?:the|this) "
    r"(?:given |provided )?(?:text|passage|material|fact|source)\b,?",
    re.IGNORECASE,
)
MOST_PARAGRAPHS, MOST_WRONG, MOST_POINTS = 8, 3, 12


def labelled(reply: str) -> dict[str, list[str]]:
    """Each label's lines, up to a second question. Only a question may run on to more lines."""
    found: dict[str, list[str]] = defaultdict(list)
    label = ""
    for line in reply.splitlines():
        if match := LABELLED.match(line):
            label = match[1].lower()
            if label == "question" and found[label]:
                break
            found[label].append(match[2].strip())
        elif label == "question" and line.strip() and not LETTERED.match(line.strip()):
            found[label][-1] += f"\n{line}"
    return found


def paragraphs(reply: str, cut_off: bool = False) -> list[str]:
    if cut_off:
        reply = reply[: max(reply.rfind(end) for end in (". ", ".\n", "。")) + 1]
    reply = re.sub(r"```\w*\n(.*?)\n?```", lambda code: f"`{'; '.join(code[1].splitlines())}`", reply, flags=re.DOTALL)
    reply = re.sub(
        r"^(#+ [^\n]*|\s*(\d+\.|[-*]) )|\*\*(?=\w)|(?<=[\w:.])\*\*|</?material>", "", reply, flags=re.MULTILINE
    )
    found: list[str] = []
    for paragraph in re.split(r"\n\s*\n", reply):
        said = grounding.sentences(paragraph)
        # A wall of text is broken into threes.
        size = 3 if len(said) > 4 else 4
        found += [" ".join(said[at : at + size]) for at in range(0, len(said), size)]
    return [_standing_alone(each) for each in dict.fromkeys(found) if len(each) <= LONGEST_PARAGRAPH][:MOST_PARAGRAPHS]


def question(reply: str, choices: bool) -> Question | None:
    """None if the question or its answer is missing, or too long."""
    lines = labelled(reply)
    text, answer, why, hint, mistake = (
        _standing_alone(next(iter(lines[label]), "")) for label in ("question", "answer", "why", "hint", "mistake")
    )
    if not (0 < len(text) <= LONGEST_PARAGRAPH and 0 < len(answer) <= LONGEST_LINE):
        return None
    wrong = [each for each in lines["wrong"] if 0 < len(each) <= LONGEST_LINE]
    if choices:
        answer, *wrong = map(_choice, (answer, *wrong))
    wrong = [each for each in dict.fromkeys(wrong) if each and each != answer][:MOST_WRONG]
    # The model often describes the mistake behind another wrong answer than the first.
    meant = max(wrong, key=lambda each: grounding.share(each, mistake), default="")
    beliefs = {meant: mistake[:LONGEST_LINE].rstrip(".")} if choices else {each: each for each in wrong}
    return Question(
        text=text,
        answer=answer,
        wrong=[WrongAnswer(text=each, misconception=beliefs.get(each, "")) for each in wrong],
        choices=choices,
        hint=hint if len(hint) <= LONGEST_LINE else "",
        solution=why if len(why) <= LONGEST_PARAGRAPH else "",
    )


def chart(reply: str) -> Chart | None:
    lines, points = labelled(reply), {}
    for line in lines["point"]:
        label, _, figure = line.rpartition("=")
        written = re.search(r"-?\d+(?:,\d{3})*(?:[.,]\d+)?", figure)
        if label.strip() and written:
            value = float(re.sub(r",(?=\d{3}(?!\d))", "", written[0]).replace(",", "."))
            if math.isfinite(value):
                points[label.strip()[:LONGEST_LINE]] = value
    if not (points and any(lines["title"])):
        return None
    return Chart(
        title=lines["title"][0][:LONGEST_LINE],
        kind="line" if all(re.fullmatch(r"\d{4}", label) for label in points) else "bar",
        unit=next(iter(lines["unit"]), "")[:LONGEST_LINE],
        points=[Point(label=label, value=value) for label, value in points.items()][:MOST_POINTS],
    )


def _choice(text: str) -> str:
    """Without a letter or a full stop, either of which could mark one out."""
    return re.sub(r"(?<=[\w)`])\.$", "", LETTERED.sub("", text))


def _standing_alone(text: str) -> str:
    shorter = POINTING.sub("", text).strip()
    return shorter[:1].upper() + shorter[1:] if POINTING.match(text) else shorter
