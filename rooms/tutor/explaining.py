"""Finding passages for a message, and having the model teach from them."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from activities.llm import gateway, prompts
from activities.llm.endpoints import Endpoint
from activities.llm.quirks import Request
from mastery.sources import retrieving
from mastery.sources.documents import Document, Excerpt
from rooms.courses.guiding import Known
from rooms.models import Message
from rooms.safety.concerns import concern_in
from rooms.tutor import opening
from rooms.tutor.choosing import CARRY_ON, Choice
from rooms.tutor.situation import Situation

Cited = list[dict[str, str]]

# For the built-in model, which reads slowly, and for any other.
PASSAGES, PASSAGE_LENGTH = {True: 2, False: 4}, {True: 600, False: 1200}
MESSAGES, MESSAGE_LENGTH = {True: 2, False: 8}, {True: 300, False: 700}
WORDS, TOKENS = {True: 50, False: 120}, {True: 110, False: 500}
PLACES = {
    "unasked": "The student is new to this: use everyday words.",
    "learning": "The student has begun to learn this: take one small step.",
    "thinks": "The student is confident but has this mixed up.",
    "knows": "The student has mastered this: be brief, and stretch them.",
}
ERRORS = {
    "detail": "Their last error was a slip of detail: have them check their work.",
    "procedure": "Their last error was one of procedure: go through the method a step at a time.",
    "concept": "Their last error was one of concept: go back to what the idea means.",
}
ASK = "Do not explain yet. Ask the student one short, easy question that finds out what they already think about this."
HINT = (
    "Do not explain yet, and do not solve anything. Ask the student one short, easy question about the idea behind "
    "their quiz question. Write only your question."
)
TELL = "Explain the point simply from the passages, correcting the student if they are wrong. End with one question."
GUIDE = (
    "The student must solve the quiz question alone, so never mention its details or its answer. Explain the idea "
    "with a different example from the passages, then ask them to try."
)


def passages(documents: list[Document], now: Situation, choice: Choice, topic: Known | None, small: bool) -> Cited:
    """Exactly as the model will be given them. Empty when the sources have nothing on it."""
    queries = [choice.query, now.said]
    if choice.tool == CARRY_ON:
        if earlier := _still_there(now.last_reply.get("cited", []), documents) if _same_point(now) else []:
            return earlier
        skill = f"{topic.skill.title} {topic.skill.summary}" if topic else ""
        queries = [f"{now.question} {skill}".strip(), now.question, topic.skill.title if topic else "", now.said]
    for query in filter(None, queries):
        if found := retrieving.search(documents, query, PASSAGES[small]):
            return [_cited(each, query, PASSAGE_LENGTH[small]) for each in found]
    return []


def write(endpoint: Endpoint, now: Situation, topic: Known | None, cited: Cited, on_text: Callable[[str], None]) -> str:
    if endpoint.thinks_untagged is None:
        gateway.check(endpoint)  # Nothing is streamed until one whole reply has shown how the server thinks.
    messages = _messages(now, topic, cited, endpoint.builtin)
    ours = _our_words(now, topic, cited, endpoint.builtin)
    if ours and endpoint.builtin:
        messages.append({"role": "assistant", "content": ours})  # It carries on from these words.
    begun = f"{ours} " if ours else ""
    unsent = [begun]

    def after_ours(piece: str) -> None:
        """Ours wait for the model's first word, so that a reply that fails is empty."""
        on_text(unsent.pop() + piece if unsent else piece)

    written = gateway.complete(endpoint, Request("tutor", messages, TOKENS[endpoint.builtin], 0.3), after_ours)
    return begun + written.text + "…" * written.cut_off if written.text else ""


def _our_words(now: Situation, topic: Known | None, cited: Cited, small: bool) -> str:
    if concern_in(now.said):
        return ""  # The reply must be free to leave the lesson.
    lead_in = opening.lead_in(now, topic, _has_asked(now, cited)) if small else ""
    return f"{opening.about_error(now, topic)} {lead_in}".strip()


def _has_asked(now: Situation, cited: Cited) -> bool:
    return _same_point(now) and any(each in now.last_reply.get("cited", []) for each in cited)


def _same_point(now: Situation) -> bool:
    """No new question has been put since the tutor last spoke."""
    run = now.map.practising
    return now.last_reply.get("run") == (run.pk if run else None)


def _still_there(cited: Cited, documents: Sequence[Document]) -> Cited:
    """A teacher may have removed a source since."""
    texts = [passage.text for document in documents for passage in document.passages]
    return [each for each in cited if any(each["text"].strip("…") in text for text in texts)]


def _cited(passage: Excerpt, query: str, limit: int) -> dict[str, str]:
    """Of a long passage, the stretch from the start of a sentence that has most of the query's words."""
    text = passage.text
    if len(text) > limit:
        words = {word[:5] for word in re.findall(r"\w{4,}", query.casefold())}
        starts = [0, *(end.end() for end in re.finditer(r"[.?!]\s+", text))]
        start = max(starts, key=lambda at: sum(word in text[at : at + limit].casefold() for word in words))
        cut = start + limit < len(text)
        text = text[start : start + limit].rsplit(" ", 1)[0] + "…" if cut else text[start:]
    return {"cite": passage.cite, "heading": passage.heading, "text": text}


def _messages(now: Situation, topic: Known | None, cited: Cited, small: bool) -> list[dict[str, Any]]:
    slip, has_asked = now.slip_in(topic), _has_asked(now, cited)
    moves = (GUIDE, HINT) if now.question else (TELL, ASK)
    talk = [
        f"{'Tutor' if each.kind == Message.Kind.REPLY else 'Student'}: {_line(each.text, MESSAGE_LENGTH[small])}"
        for each in now.earlier[-MESSAGES[small] :]
    ]
    return prompts.messages(
        "tutor",
        words=str(WORDS[small]),
        passages="\n".join(f"- {_line(each['text'], 2 * PASSAGE_LENGTH[small])}" for each in cited),
        # A small model answers any question that it can see, whatever it is told.
        question="" if small else _line(now.question, PASSAGE_LENGTH[small]),
        answer=_line(slip.answer, MESSAGE_LENGTH[small]) if slip and not small else "",
        talk="\n".join(talk) if has_asked or not small else "",
        said=_line(now.said, 2 * MESSAGE_LENGTH[small]),
        learner=" ".join(filter(None, [topic and PLACES[topic.place], slip and ERRORS[slip.kind]])),
        move=moves[0] if has_asked else moves[1],
    )


def _line(text: str, limit: int) -> str:
    """On one line, so that it cannot pass for another part of the prompt."""
    return prompts.shorten(" ".join(text.split()), limit)
