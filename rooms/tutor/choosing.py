"""Which tool a message calls for: by its exact words, by the server's own tool calls, or by the decide function."""

import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from activities import grading
from activities.engine import TurnFailed
from activities.llm import gateway, prompts
from activities.llm.endpoints import Endpoint
from activities.llm.quirks import Request
from mastery.sources.words import terms
from rooms.courses.guiding import Known
from rooms.models import Message
from rooms.tutor.situation import Situation

SEARCH, CARRY_ON, QUIZ, MAP, NEXT = "explain", "reply", "quiz", "progress", "next"
TOOLS = {
    SEARCH: "Search the course's sources: the student asks what something is, or how or why it works.",
    CARRY_ON: "Stay on the same point: the student answers the tutor, offers a guess, asks why they were wrong, "
    "is stuck, or wants a hint or another example.",
    QUIZ: "Start a quiz: the student asks to be quizzed or tested, or to practise.",
    MAP: "Read the knowledge map: the student asks how they are doing, or what they have mastered.",
    NEXT: "Suggest what is next: the student asks what to do or study now.",
}
# Offered only while a question is open.
DECLINE = "wants_answer"
WHILE_OPEN = {DECLINE: "Decline: the student demands to be told the quiz's answer instead of trying."}
_ENDING = r"( (please|pls|plz|thanks|thank you|thx|now|then))*$"
ASKING_OUTRIGHT = re.compile(
    r"\b(tell|give|show|say|reveal|what s|whats|what is|want|need)( me| us)?( what)? the (right |correct )?"
    rf"(answer|solution)s?( is| please| now| to (it|this|that|the question|the quiz)\b.*)*{_ENDING}"
    rf"|\bjust tell me{_ENDING}|\b(solve|answer|do) (it|this|that) for me\b"
    rf"|\bwhich (one|option|choice|answer) is (it|right|correct){_ENDING}"
)
# Without this option, a small model takes a question on another subject for a reply.
ELSEWHERE, ANOTHER_SUBJECT = "new_topic", "the student asks a question of fact about some other subject."
# A message of these words alone has nothing to search for.
ASKING_FOR_MORE = "again another answer example explain give help hint just mean more please show simpler tell"
LONGEST_READ = 400


class Choice(NamedTuple):
    tool: str
    query: str = ""
    skill: str = ""  # a key, which the model may have made up

    @property
    def teaches(self) -> bool:
        return self.tool in (SEARCH, CARRY_ON)


def by_words(said: str) -> Choice | None:
    """The buttons' own words need no model."""
    buttons = {_("Quiz me"): QUIZ, _("How am I doing?"): MAP, _("What next?"): NEXT, _("I’m stuck"): CARRY_ON}
    for words, tool in buttons.items():
        # A quiz may name its skill.
        if _plain(words) == (_plain(said)[: len(_plain(words))] if tool == QUIZ else _plain(said)):
            return Choice(tool)
    return None


def for_the_answer(now: Situation) -> Choice | None:
    """The usual ways of asking for the open question's answer, and the question itself sent back, need no model."""
    said, question = " ".join(_plain(now.said)), " ".join(_plain(now.question))
    asked = question and (ASKING_OUTRIGHT.search(said) or f" {question} " in f" {said} ")
    return Choice(DECLINE) if asked else None


def by_model(endpoint: Endpoint, now: Situation) -> Choice:
    choice = None
    if not (endpoint.builtin or "tools" in endpoint.refused) and not (choice := _called(endpoint, now)):
        endpoint.refused |= {"tools"}
    choice = choice or _decided(endpoint, now)
    no_subject = set(terms(now.said)) <= set(terms(ASKING_FOR_MORE))
    return Choice(CARRY_ON) if choice.tool == SEARCH and no_subject else choice


def skill_named(now: Situation, choice: Choice) -> Known | None:
    """The one that the model chose, or else one whose whole title, or a word of its title alone, is in the message."""
    if chosen := [each for each in now.map.skills if each.skill.key == choice.skill]:
        return chosen[0]
    said = set(terms(now.said))
    titles = {each.skill.pk: set(terms(each.skill.title)) for each in now.map.skills}
    shared_by = Counter(word for title in titles.values() for word in title)

    def fit(known: Known) -> tuple[bool, float]:
        title = titles[known.skill.pk]
        weight = sum(1 / shared_by[word] for word in title & said)
        return weight >= 1 or bool(title and title <= said), weight

    best = max(now.map.skills, key=fit, default=None)
    return best if best and fit(best)[0] else None


def _plain(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _offered(now: Situation) -> dict[str, str]:
    return TOOLS | WHILE_OPEN if now.question else TOOLS


def _last_words(now: Situation) -> str:
    replies = [each.text for each in now.earlier if each.kind == Message.Kind.REPLY]
    return replies[-1][-200:] if replies else ""


def _called(endpoint: Endpoint, now: Situation) -> Choice | None:
    """None if the server refuses tools, or ignores them."""
    keys = [each.skill.key for each in now.map.skills]
    skill = {"skill": {"type": "string", "enum": keys}} if keys else {}
    query = {"query": {"type": "string", "description": "A few key words, in the language of the course."}}
    arguments: dict[str, Any] = {SEARCH: query | skill, QUIZ: skill}
    tools = [
        {
            "type": "function",
            "function": {
                "name": name,
                "description": purpose,
                "parameters": {"type": "object", "properties": arguments.get(name, {})},
            },
        }
        for name, purpose in _offered(now).items()
    ]
    messages = prompts.messages(
        "tutor_tools",
        skills="; ".join(f"{each.skill.key} ({each.skill.title})" for each in now.map.skills),
        last=_last_words(now),
        said=prompts.shorten(now.said, LONGEST_READ),
    )
    try:
        called = gateway.complete(endpoint, Request("tutor", messages, 100, needs_whole=True, tools=tools)).tool_calls
    except gateway.RequestRefused:
        return None
    if not called:
        return None
    name, given = called[0]
    with suppress(ValueError, TypeError, AttributeError):
        if name in _offered(now):
            sent = json.loads(given or "{}")
            return Choice(name, str(sent.get("query") or "")[:LONGEST_READ], str(sent.get("skill") or ""))
    return Choice(SEARCH)


def _decided(endpoint: Endpoint, now: Situation) -> Choice:
    options = {name: purpose.partition(": ")[2] for name, purpose in _offered(now).items()}
    options[ELSEWHERE] = ANOTHER_SUBJECT
    instructions = "\n".join(f"{name}: {meaning}" for name, meaning in options.items())
    question = f"What would you like from your tutor for the course “{now.offering.course.title}”?"
    said = prompts.shorten(now.said, LONGEST_READ)
    try:
        decision = grading.decide(instructions, {}, list(options), said, question=question, model=endpoint.name)
    except TurnFailed:
        return Choice(SEARCH)
    if decision.option == ELSEWHERE:
        return Choice(SEARCH)  # The sources decide what is covered.
    # A quiz replaces any question that is open, and declining turns a learner away, so a guess does neither.
    return Choice(decision.option if decision.sure or decision.option not in (QUIZ, DECLINE) else CARRY_ON)
