"""One request's progress through the model, in steps small enough to be interrupted between."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from ..fairness import BACKGROUND, GRADING
from .chat import Chat
from .convert import CONTEXT_TOKENS
from .network import Network

# Reading is as fast in steps of 16 tokens as in larger ones, nearly, and a decision waits for one step at most.
STEP_TOKENS = 16
DECISION_STEP_TOKENS = 64
LONGEST_TOKEN = 32  # characters; text longer than the context could hold at this rate is not even tokenised
CANDIDATES = 40
# Prose that is free to end early does so at the first sentence end past this share of its cap.
PROSE = ("feedback", "rubric")
WRAP_UP = 0.6
SENTENCE_END = re.compile(r"(?:\D|\S\d)[.!?][\"'”’)*]*(?=\s)|[。！？]")
# In Chinese and Japanese, which have no spaces, any character may end a word.
UNFINISHED_WORD = re.compile(r"\s*(?:[^\W\u3040-\u9fff]|['’\ufffd-]){0,24}\Z")


class PromptTooLong(ValueError):
    def __init__(self) -> None:
        super().__init__(f"The prompt is longer than the built-in model's context of {CONTEXT_TOKENS} tokens.")


class Message(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str


class StreamOptions(BaseModel):
    include_usage: bool = False


class Place(BaseModel):
    """Where a call waits. The protocol's metadata holds only strings."""

    lane: str = ""
    rank: int = Field(GRADING, ge=GRADING, le=BACKGROUND)
    job: str = ""


class Request(BaseModel):
    messages: list[Message] = Field(min_length=1)
    max_tokens: int = Field(512, ge=1)
    temperature: float = Field(0.6, ge=0, le=2)
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()
    logprobs: bool = False
    top_logprobs: int = Field(0, ge=0, le=20)
    metadata: Place = Place()


@dataclass
class Piece:
    text: str = ""
    logprobs: list[dict[str, Any]] = field(default_factory=list)
    finish_reason: str | None = None


class Completion:
    def __init__(self, chat: Chat, network: Network, request: Request, purpose: str) -> None:
        self.chat, self.network, self.request, self.purpose = chat, network, request, purpose
        if sum(len(message.content) for message in request.messages) > CONTEXT_TOKENS * LONGEST_TOKEN:
            raise PromptTooLong
        self.prompt = chat.encode([(message.role, message.content) for message in request.messages])
        if len(self.prompt) >= CONTEXT_TOKENS:
            raise PromptTooLong
        self.reply: list[int] = []

    def steps(self) -> Iterator[Piece | None]:
        """Yields after each run of the model: nothing while it reads, then the reply piece by piece."""
        size = DECISION_STEP_TOKENS if self.purpose == "classify" else STEP_TOKENS
        cap = min(self.request.max_tokens, CONTEXT_TOKENS - len(self.prompt))
        random = np.random.default_rng()
        sent = 0
        while True:
            while (logits := self.network.advance(self.prompt + self.reply, size)) is None:
                yield None
            best = np.argpartition(-logits, CANDIDATES)[:CANDIDATES]
            best = best[np.argsort(-logits[best])]
            token = int(best[np.argmax(logits[best] + self.request.temperature * random.gumbel(size=CANDIDATES))])
            self.reply.append(token)
            end, finish_reason = self._sendable(text := self.chat.decode(self.reply), sent, cap)
            logprobs = [self._logprobs(logits, token, best)] if self.request.logprobs else []
            yield Piece(text[sent:end], logprobs, finish_reason)
            if finish_reason:
                return
            sent = max(sent, end)

    def _sendable(self, text: str, sent: int, cap: int) -> tuple[int, str | None]:
        """How much of the text may be sent, and why the reply ends here if it does."""
        if self.reply[-1] == self.chat.end:
            return len(text), "stop"
        finish_reason = "length" if len(self.reply) == cap else None
        if self.purpose not in PROSE:
            # The bytes of one character can span tokens.
            return len(text.rstrip("\ufffd")), finish_reason
        if len(self.reply) >= WRAP_UP * cap:
            for sentence in SENTENCE_END.finditer(text):
                if sentence.end() >= sent:
                    return sentence.end(), "stop"
        return len(UNFINISHED_WORD.sub("", text)), finish_reason

    def _logprobs(self, logits: np.ndarray, token: int, best: np.ndarray) -> dict[str, Any]:
        logprobs = logits - logits.max()
        logprobs -= np.log(np.exp(logprobs).sum())

        def entry(token: int) -> dict[str, Any]:
            text = self.chat.decode([token])
            return {"token": text, "logprob": float(logprobs[token]), "bytes": list(text.encode())}

        return {**entry(token), "top_logprobs": [entry(int(each)) for each in best[: self.request.top_logprobs]]}
