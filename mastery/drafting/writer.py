"""Asks a model for one part of a lesson at a time, each with the faults found in it."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

from activities.llm import prompts
from activities.llm.gateway import RequestRefused
from mastery.drafting import asking, checking, choosing, confirming, grounding, lesson_reply
from mastery.drafting.brief import Brief, PlannedSkill
from mastery.drafting.grounding import Fact
from mastery.drafting.lesson import LONGEST_LINE, Chart, Question, Slot

PROMPT = "lesson"
READ, READ_BUILTIN = 16_000, 2500  # characters of passages
SENTENCES = {1: 4, 2: 6, 3: 8, 4: 11, 5: 14}  # by density
TOKENS_A_SENTENCE, QUESTION_TOKENS, CHART_TOKENS = 36, 190, 160
FEWEST_FACTS, MOST_EXAMPLES = 4, 2
REPAIR_TEMPERATURE = 0.4  # At 0 a small model makes the same mistake again.
HINT_GIVES_AWAY = 0.6
LONGEST_INSTRUCTION = 500
OUR_TAG = re.compile(r"<(?=[\s/]*material)", re.IGNORECASE)


@dataclass(frozen=True)
class Again:
    """Why a part is being written again."""

    faults: Sequence[str] = ()
    instruction: str = ""  # the teacher's
    before: str = ""
    rejected: Question | None = None


FIRST_TIME = Again()


class Writer:
    def __init__(self, skill: PlannedSkill, brief: Brief) -> None:
        self.skill, self.brief = skill, brief
        self.about = f"{skill.title}\n{skill.summary}"
        self.heavy = skill.kind in ("chart", "mix")
        room = READ_BUILTIN if asking.model(self.heavy).builtin else READ
        self.passages = grounding.within(skill.passages, self.about, room)
        self.material = "\n\n".join(passage.text for passage in self.passages)[:room]
        self.facts = grounding.facts(self.passages)
        self.language = grounding.language(self.material or f"{self.about} {brief.topic}")
        self.sentences = SENTENCES[max(1, brief.density - (skill.kind == "exercise"))]
        self.key_facts = choosing.key_facts(skill.passages, self.about, FEWEST_FACTS, max(SENTENCES.values()))
        self.asked: dict[Fact, list[str]] = defaultdict(list)
        self.confirms = confirming.applies(self.language)

    def explanation(self, again: Again = FIRST_TIME) -> tuple[list[str], list[str]]:
        if self.confirms and len(self.key_facts) >= FEWEST_FACTS and asking.model(self.heavy).builtin:
            return self._retelling(again), []
        count = self.sentences
        lines = [
            _material(self.material) if self.material else _wording()["no_source"],
            f"Course: {self.brief.topic}" if self.brief.topic and not self.material else "",
            f"Skill: {self.skill.title}. {self.skill.summary}",
            _wording()["learners"][self.brief.learners],
            _wording()["worked_example"] if self.skill.kind == "exercise" else "",
            f"Write {count} sentences.",
        ]
        reply = self._ask("explanation", lines, again, TOKENS_A_SENTENCE * count, self.heavy)
        paragraphs = lesson_reply.paragraphs(reply, reply.cut_off)
        return paragraphs, checking.of_explanation(paragraphs, self.skill.passages)

    def _retelling(self, again: Again) -> list[str]:
        facts = choosing.in_order(self.key_facts[: self.sentences], self.skill.passages)
        lines = [_material("\n".join(fact.text for fact in facts)), _wording()["learners"][self.brief.learners]]
        reply = self._ask("retell", lines, again, TOKENS_A_SENTENCE * len(facts), self.heavy)
        retold = confirming.retold(lesson_reply.paragraphs(reply, reply.cut_off), facts)
        return [*retold, *islice(choosing.examples(self.skill.passages), MOST_EXAMPLES)]

    def figures(self) -> list[str]:
        """The source's sentences that have numbers, if there are enough numbers for a chart."""
        found = [fact.text for fact in grounding.facts(self.skill.passages) if grounding.numbers(fact.text)]
        if self.skill.kind != "chart":
            found = [text for text in found if grounding.is_statement(text) or text.startswith("|")]
        return found if len(grounding.numbers(" ".join(found))) >= checking.LEAST_POINTS else []

    def chart(self, again: Again = FIRST_TIME) -> tuple[Chart | None, list[str]]:
        chart = None
        if figures := self.figures():
            lines = [_material("\n".join(figures)[:READ_BUILTIN]), f"Skill: {self.skill.title}"]
            # A small model is quick to say that there are no figures, so when a chart is asked for it may not.
            begin = "Title:" if self.skill.kind == "chart" else ""
            chart = lesson_reply.chart(self._ask("chart", lines, again, CHART_TOKENS, True, begin).whole_lines)
        faults = checking.of_chart(chart, self.skill.passages)
        if chart is None or faults:
            return None, faults
        found = [grounding.figure_in(point.label, point.value, self.skill.passages) for point in chart.points]
        cites = dict.fromkeys(passage.cite for passage in found if passage)
        return chart.model_copy(update={"cite": "; ".join(cites)[:LONGEST_LINE]}), []

    def question(
        self, slot: Slot, fact: Fact, taught: Sequence[str], others: Sequence[Question], again: Again = FIRST_TIME
    ) -> tuple[Question | None, list[str]]:
        around = next((each.text for each in self.passages if grounding.is_quoted(fact.text, [each])), " ".join(taught))
        # Shown the passage, the built-in model asks about its other sentences.
        context = f"Skill: {self.skill.title}" if self.confirms else _material(around[:READ_BUILTIN])
        lines = [context, f"Fact: {_inert(fact.text)}"]
        if self.brief.learners != "neutral":
            lines.append(_wording()["questions_for"][self.brief.learners])
        if not again.faults and (asked := self.asked[fact]):
            again = replace(again, faults=[_wording()["ask_another"].format(" ".join(asked[-3:]))])
        # Left to itself, a small model asks for the fact again and describes no situation.
        opening = " Suppose" if slot.task == "apply" and self.language == "English" and not again.instruction else ""
        if slot.task == "explain" and self.confirms and not (again.instruction or confirming.reasons(fact)):
            opening = " What"
        begin = f"Question:{opening}"
        if self.confirms and (kept := again.rejected) and set(again.faults) <= checking.OF_WRONG_ANSWERS:
            sound = "".join(f"Wrong: {each.text}\n" for each in kept.wrong[:1])
            begin = f"Question: {kept.text}\nAnswer: {kept.answer}\n{sound}Wrong:"
        reply = self._ask(slot.task, lines, again, QUESTION_TOKENS, begin=begin)
        question = lesson_reply.question(reply.whole_lines, choices=slot.task != "explain")
        if question is None:
            return None, ["It needs a Question line and a short Answer line."]
        self.asked[fact].append(question.text)
        if self.confirms:
            # Questions name the skill, which one sentence of the source seldom does.
            in_context = Fact(f"In {self.skill.title.lower()}, {fact.text[:1].lower()}{fact.text[1:]}")
            if faults := confirming.of_answer(question, in_context):
                return question, faults
            question = confirming.trimmed(question, in_context, [each for each in self.key_facts if each != fact])
        sources = grounding.closest(f"{fact.text} {question.text}", self.facts)[:2]
        solution = _solution(question, fact)
        question = question.model_copy(
            update={
                "level": slot.level,
                "probe": slot.probe,
                "hint": self._hint(question),
                "solution": solution,
                "cite": fact.cite[:LONGEST_LINE] if solution.endswith(fact.text) else "",  # never for a model's words
            }
        )
        evidence = " ".join(dict.fromkeys(each.text[: grounding.LONGEST] for each in (*sources, fact)))
        faults = checking.of_wording(question, others)
        if slot.task != "apply":  # where the answer may be worked out
            faults += checking.of_figures(question, f"{around} {evidence}")
        if faults or (self.confirms and question.choices):
            return question, faults
        return question, checking.of_key(question, evidence)

    def _hint(self, question: Question) -> str:
        """The model's hint or, if that tells too much, one that rules out a wrong answer."""
        hint = question.hint
        if hint and not (checking.POINTS_AWAY.search(hint) or checking.gives_away(hint, question, HINT_GIVES_AWAY)):
            return hint
        ruled_out = _wording()["ruled_out"].get(self.language, "✗ {}")
        return ruled_out.format(question.wrong[-1].text.rstrip("."))[:LONGEST_LINE] if question.wrong else ""

    def _ask(
        self, task: str, lines: list[str], again: Again, tokens: int, heavy: bool = False, begin: str = ""
    ) -> asking.Written:
        wording = _wording()
        turns = [("system", f"{wording['shared']}\n\n{wording[task]['rules']}")]
        for example in wording[task]["examples"]:
            turns += [("user", example["ask"]), ("assistant", example["reply"])]
        asked = [f"It asked: {again.rejected.text}"] if again.rejected else []
        lines = [
            *lines,
            f"Write in {self.language}." if self.language not in ("", "English") else "",
            wording["replace"].format(_inert(again.before)) if again.instruction else "",
            wording["instruction"].format(again.instruction[:LONGEST_INSTRUCTION]) if again.instruction else "",
            wording["repair"].format(_inert(" ".join([*asked, *again.faults]))) if again.faults else "",
        ]
        turns.append(("user", prompts.MARKUP.sub("&lt;", "\n".join(filter(None, lines)))))
        messages = [{"role": role, "content": content} for role, content in turns]
        warmth = REPAIR_TEMPERATURE if again.faults else 0
        try:
            return asking.ask(PROMPT, messages, tokens, heavy, begin=begin, temperature=warmth)
        except RequestRefused:  # it objects to this text, so waiting would not help
            return asking.Written("")


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(prompts.read(f"{PROMPT}.toml"))


def _solution(question: Question, fact: Fact) -> str:
    """The fact that the question rests on, after the model's reason, or its answer if the fact does not hold that."""
    if question.solution:
        return f"{question.solution} {fact.text}" if fact.cite else question.solution
    if grounding.share(question.answer, fact.text) >= 0.7:
        return fact.text
    return f"{question.answer.rstrip('.')}. {fact.text}"


def _inert(text: str) -> str:
    return OUR_TAG.sub("&lt;", text)


def _material(text: str) -> str:
    return f"<material>\n{_inert(text)}\n</material>"
