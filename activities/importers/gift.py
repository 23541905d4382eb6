"""Reads Moodle's GIFT format."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from activities.format.definitions import MatchRule
from activities.importers.gift_syntax import Entry, answers_in, entries, restore
from activities.importers.markup import LEFT_IN_MOODLE, MOODLE_FILE, from_html
from activities.importers.questions import Answer, Bank, LeftOut, Question, check_length, excerpt, number_rule
from activities.importers.wording import Wording, from_markdown, from_text, has_maths, one_line

_TITLE = re.compile(r"::(.*?)::", re.DOTALL)
_MARKER = re.compile(r"\s*\[(html|markdown|plain|moodle)\]", re.IGNORECASE)
_WEIGHT = re.compile(r"\s*%(-?\d+(?:[.,]\d+)?)%")
_NUMBER = r"\s*([-+]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)\s*"
_TAGS = re.compile(r"</(?:p|b|i|em|strong|span|div|su[bp])>|<br ?/?>|<img ")
GAP = "_____"


def signs(text: str) -> int:
    """Roughly how many GIFT questions it has."""
    return len(re.findall(r"(?im)^(?:::|\$CATEGORY:)|\{\s*(?:[=~#]|\}[ \t]*$|(?:T|F|TRUE|FALSE)\s*[#}])", text))


def read(text: str) -> Bank:
    bank = Bank()
    for entry in entries(text):
        reader, where = _Reader(entry), f"Line {entry.line}"
        try:
            check_length(entry.text)
            for question in reader.questions():
                bank.add(where, question)
        except LeftOut as why:
            bank.skip(where, restore(entry.text), why)
        else:
            for message in dict.fromkeys(reader.notes):
                bank.note(where, message)
    return bank


class _Reader:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.notes = ["Its tags and id number were left out."] if entry.tagged else []
        self.marker = ""

    def questions(self) -> Iterator[Question]:
        text, title = self.entry.text, ""
        if found := _TITLE.match(text):
            title, text = one_line(restore(found[1])), text[found.end() :]
        if found := _MARKER.match(text):
            self.marker, text = found[1].lower(), text[found.end() :]
        question = Question("description", Wording(), title=title, section=self.entry.category)
        braces = re.sub(r"[^{}]", "", text)
        if not braces:
            if re.search(r"(?m)^\s*[=~]", text):
                raise LeftOut("its answers are not between { and }")
            yield replace(question, text=self.wording(text))
            return
        if re.search(r"\{\d*:[A-Z_]+:", text):
            raise LeftOut("embedded-answer (Cloze) questions cannot be imported")
        if braces != "{}":
            raise LeftOut(r"it needs exactly one { and one } round its answers (write any others as \{ and \})")
        before, body, after = re.split(r"[{}]", text)
        is_gap = bool(after.strip()) and not re.fullmatch(r"(?:\s*</\w+>)+\s*", after)
        body, _, general = body.partition("####")
        question.text = self.wording(before + GAP * is_gap + after)
        question.explanation = self.wording(general)
        yield from self.answered(question, body.strip())

    def answered(self, question: Question, body: str) -> Iterator[Question]:
        verdict, *replies = body.split("#", 2)
        written = answers_in(body)
        if not body:
            yield replace(question, kind="essay")
        elif body.startswith("#"):
            yield self.typed(question, answers_in(body[1:]), numeric=True)
        elif verdict.strip().upper() in ("T", "TRUE", "F", "FALSE"):
            # The first feedback is for a wrong answer, and the second for the right one.
            if_wrong, if_right = map(self.wording, [*replies, "", ""][:2])
            rights = {label: label[0] == verdict[0].upper() for label in ("True", "False")}
            answers = [Answer(label, right, if_right if right else Wording()) for label, right in rights.items()]
            yield replace(question, kind="choice", answers=answers, if_wrong=if_wrong)
        elif any(sign == "~" for sign, _ in written):
            yield self.choice(question, written)
        elif len(written) > 1 and all("->" in text for _, text in written):
            yield from self.matching(question, written)
        else:
            yield self.typed(question, written, numeric=False)

    def choice(self, question: Question, written: list[tuple[str, str]]) -> Question:
        if not written[0][0]:
            raise LeftOut("its first answer does not start with = or ~")
        answers = [replace(answer, text=self.label(answer.text)) for answer in map(self.answer, written)]
        scores = [answer.score for answer in answers if answer.score > 0]
        several = len(scores) > 1 and max(scores) < 1 and all(sign == "~" for sign, _ in written)
        if several:
            self.notes.append("Its part marks were left out: students must pick exactly the right choices.")
        # GIFT files often put the right answer first, and leave the mixing to Moodle.
        shuffle = not any(re.search(r"(?i)\b(above|below|both)\b", answer.text) for answer in answers)
        return replace(question, kind="select_all" if several else "choice", answers=answers, shuffle=shuffle)

    def matching(self, question: Question, written: list[tuple[str, str]]) -> Iterator[Question]:
        halves = [text.partition("->") for _, text in written]
        pairs = [(self.wording(left), self.label(right)) for left, _, right in halves]
        labels = list(dict.fromkeys(label for _, label in pairs))
        asked = [(item, label) for item, label in pairs if item.markdown]
        if not asked:
            raise LeftOut("it has nothing to match")
        self.notes.append(f"Matching became {len(asked)} multiple-choice questions, one for each pair.")
        for number, (item, right) in enumerate(asked, 1):
            yield replace(
                question,
                kind="choice",
                title=f"{question.title} ({number})" if question.title else "",
                text=Wording(f"{question.text.markdown}\n\n{item.markdown}".strip(), item.plain),
                answers=[Answer(label, label == right) for label in labels],
                shuffle=True,
                explanation=question.explanation if number == len(asked) else Wording(),
            )

    def typed(self, question: Question, written: list[tuple[str, str]], numeric: bool) -> Question:
        question = replace(question, kind="typed", answers=[])
        for answer in map(self.answer, written):
            text = one_line(restore(answer.text))
            if text in ("", "*") and not answer.score:
                question.if_wrong = answer.feedback
            elif numeric:
                question.answers.append(_numeric(answer, text))
            else:
                question.answers.append(_short(answer, text))
        return question

    def answer(self, written: tuple[str, str]) -> Answer:
        """Its text is still as written."""
        sign, text = written
        score = float(sign != "~")
        if weight := _WEIGHT.match(text):
            score, text = float(weight[1].replace(",", ".")) / 100, text[weight.end() :]
        if not 0 <= score <= 1:
            self.notes.append("A weight outside 0 to 100% was brought within that range.")
        text, _, feedback = text.partition("#")
        return Answer(text, round(min(max(score, 0), 1), 7), self.wording(feedback))

    def label(self, text: str) -> str:
        wording = self.wording(text)
        if has_maths(wording.plain) or "<img" in wording.markdown:
            self.notes.append("Buttons show plain text, so check the choices that hold a formula or picture.")
        return wording.line

    def wording(self, text: str) -> Wording:
        marker = self.marker
        if found := _MARKER.match(text):
            marker, text = found[1].lower(), text[found.end() :]
        text = restore(text)
        if marker == "html" or (marker == "moodle" and _TAGS.search(text)):
            return from_html(text, self.notes.append)
        if marker == "markdown":
            if MOODLE_FILE in text:
                self.notes.append(LEFT_IN_MOODLE)
            return from_markdown(text)
        if not marker and _TAGS.search(text):
            self.notes.append("Its HTML tags are shown as typed. To apply them, put [html] before the question.")
        return from_text(text, maths=True)


def _numeric(answer: Answer, text: str) -> Answer:
    if span := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}", text):
        low, high = sorted(map(Decimal, span.groups()))
        rule = number_rule((low + high) / 2, (high - low) / 2)
        return replace(answer, text=f"a number from {low} to {high}", rule=rule)
    if near := re.fullmatch(rf"{_NUMBER}(?::{_NUMBER})?", text):
        tolerance = Decimal(near[2] or 0)
        text = f"{near[1]}, give or take {tolerance}" if tolerance else near[1]
        return replace(answer, text=text, rule=number_rule(Decimal(near[1]), tolerance))
    raise LeftOut(f"{excerpt(text)} is not a number such as 2.5, 2.5:0.1 or 2..3")


def _short(answer: Answer, text: str) -> Answer:
    """In Moodle a star stands for any text, unless it follows a backslash."""
    parts = [part.replace(r"\*", "*") for part in re.split(r"(?<!\\)\*+", text)]
    if len(parts) == 1:
        return replace(answer, text=text.replace(r"\*", "*"))
    pattern = "(?is)" + ".*".join(re.escape(part).replace("\\ ", " ") for part in parts)
    return replace(answer, text="…".join(parts), rule=MatchRule(pattern=pattern))
