"""Text that a model writes: feedback, translations, the name of a language, and assessments."""

import hashlib
import json
import re
import string
from collections.abc import Callable
from dataclasses import dataclass

from activities.engine.requests import FeedbackRequest
from activities.llm import endpoints, prompts
from activities.llm.gateway import ModelUnavailable, complete
from activities.llm.prompts import shorten
from activities.llm.quirks import Request
from activities.llm.wire import Reply

SILENCE = "STFU"
PADDING = string.punctuation + string.whitespace + "“”‘’。"
CODE_OR_MATHS = re.compile(r"^ *(`{3,}|~{3,})[^`\n]*\n.*?^ *\1|\$\$.+?\$\$", re.DOTALL | re.MULTILINE)
LANGUAGE_NAME = re.compile(r"[^\W\d_]+(?:[ ()-]{1,2}[^\W\d_]+){0,2}\)?")
LANGUAGE_LENGTH = 40
TRANSLATION_TOKENS = 4096  # many servers refuse a higher cap


@dataclass(frozen=True)
class Budget:
    """Characters read of each part of a prompt, and tokens and words written."""

    background: int
    context: int
    value: int
    state: int
    answer: int
    rubric: int
    transcript: int
    feedback_tokens: int
    assessment_tokens: int
    feedback_words: str = ""
    assessment_words: str = ""


OUTSIDE = Budget(8000, 12_000, 4000, 16_000, 20_000, 12_000, 48_000, feedback_tokens=1024, assessment_tokens=1536)
# The built-in model reads only some tens of tokens a second.
BUILTIN = Budget(200, 300, 200, 500, 1200, 700, 2400, 80, 200, feedback_words="40", assessment_words="100")


def feedback(request: FeedbackRequest, on_text: Callable[[str], None] | None = None) -> str:
    """Feedback on an answer, or "" if the model has none. Show what is returned in place of the pieces."""
    endpoint = endpoints.resolve(request.model)
    budget = BUILTIN if endpoint.builtin else OUTSIDE
    messages = prompts.messages(
        "feedback",
        words=budget.feedback_words,
        system_prompt=request.system_prompt,
        background=shorten(request.background, budget.background),
        context=shorten(request.context, budget.context),
        question=request.question,
        instructions="\n".join(text.strip() for text in request.instructions),
        language=request.language or "English",
        state=shorten(prompts.state(request.metadata, budget.value), budget.state),
        changed=", ".join(request.changed),
        bucket=request.bucket,
        answer=shorten(request.answer or "", budget.answer),
    )
    call = Request("feedback", messages, budget.feedback_tokens, temperature=0.5)
    text = _prose(complete(endpoint, call, _unless_silent(on_text) if on_text else None))
    return "" if text.strip(PADDING) == SILENCE else text


def assess(
    rubric: str,
    transcript: list[tuple[str, str]],
    learner: str,
    language: str,
    model: str,
    on_text: Callable[[str], None] | None = None,
) -> str:
    endpoint = endpoints.resolve(model)
    budget = BUILTIN if endpoint.builtin else OUTSIDE
    messages = prompts.messages(
        "rubric",
        words=budget.assessment_words,
        rubric=shorten(rubric.strip() or prompts.read("rubric.default.txt"), budget.rubric),
        transcript=_transcript(transcript, budget.transcript),
        learner=learner,
        language=language or "English",
    )
    return _prose(complete(endpoint, Request("rubric", messages, budget.assessment_tokens, temperature=0.3), on_text))


def translate(markdown: str, language: str, model: str) -> str:
    """The text in that language. A translation that is cut off or has lost code is refused, so it is never cached."""
    if not CODE_OR_MATHS.sub("", markdown).strip():
        return markdown
    endpoint = endpoints.resolve(model)
    messages = prompts.messages("translate", language=language, markdown=markdown)
    # Some scripts take a token for each character of the English.
    cap = min(64 + len(markdown), TRANSLATION_TOKENS)
    reply = complete(endpoint, Request("translate", messages, cap, temperature=0.2, needs_whole=True))
    text = reply.text.removeprefix("<to_translate>").removesuffix("</to_translate>").strip()
    originals = [found[0] for found in CODE_OR_MATHS.finditer(markdown)]
    if reply.cut_off or not text or len(CODE_OR_MATHS.findall(text)) != len(originals):
        raise ModelUnavailable("This could not be translated.", f"{endpoint.name} gave an incomplete translation.")
    # Models translate names and comments inside code however they are asked, so the originals go back in.
    return CODE_OR_MATHS.sub(lambda _: originals.pop(0), text)


def translation_key(markdown: str, language: str, model: str) -> str:
    endpoint = endpoints.resolve(model)
    parts = [prompts.version("translate"), endpoint.url, endpoint.model, language.casefold(), markdown]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def name_language(sentence: str, model: str) -> str:
    """The English name of the language asked for, or "" if it cannot be told.

    The name goes into later prompts as an instruction, so nothing but a short name gets through.
    """
    messages = prompts.messages("language", sentence=shorten(sentence, 300))
    try:
        reply = complete(endpoints.resolve(model), Request("language", messages, 16, needs_whole=True))
        name = "" if reply.cut_off else reply.text
    except ModelUnavailable:
        name = sentence if len(sentence.split()) == 1 else ""
    name = name.strip(PADDING.replace(")", ""))
    return name[0].upper() + name[1:] if len(name) <= LANGUAGE_LENGTH and LANGUAGE_NAME.fullmatch(name) else ""


def _unless_silent(on_text: Callable[[str], None]) -> Callable[[str], None]:
    """Hold the first pieces back for as long as they could spell the word that means "say nothing"."""
    held: str | None = ""

    def listen(piece: str) -> None:
        nonlocal held
        if held is not None:
            held += piece
            if SILENCE.startswith(held.strip(PADDING)):
                return
            piece, held = held, None
        on_text(piece)

    return listen


def _prose(reply: Reply) -> str:
    """The reply, less any sentence that the cap on its length left unfinished."""
    if not reply.cut_off:
        return reply.text
    sentences = re.match(r".*(?:(?<!\d)[.!?][*_\"”)]*(?=\s|$)|[。！？])", reply.text, re.DOTALL)
    return sentences[0] if sentences else reply.text and f"{reply.text}…"


def _transcript(entries: list[tuple[str, str]], limit: int) -> str:
    """A line for each entry, so that nobody can write another's. The longest entries are shortened first."""
    lines = [(speaker, " ".join(text.split())) for speaker, text in entries]
    each = limit
    while each > 80 and sum(min(len(text), each) + len(speaker) for speaker, text in lines) > limit:
        each = each * 3 // 4
    return shorten("\n".join(f"{speaker}: {shorten(text, each)}" for speaker, text in lines), limit) or "(empty)"
