"""What a caller may send, and how large it may be."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

MOST_OPTIONS = 26
TEXT_LIMIT = 8000
TRANSCRIPT_LIMIT = 100_000
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=TEXT_LIMIT)]


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _within(value: Any, limit: int) -> Any:
    if len(as_text(value)) > limit:
        raise ValueError(f"it may have at most {limit} characters")
    return value


def _is_empty(value: Any) -> bool:
    return not (value.strip() if isinstance(value, str) else value)


class Order(BaseModel):
    # A misspelt `answer` that was passed over would have the state judged in its place.
    model_config = ConfigDict(extra="forbid")


class Option(Order):
    name: Annotated[str, StringConstraints(min_length=1, max_length=100, pattern=r"^\S(\P{Cc}*\S)?$")]
    description: Annotated[Text, Field(max_length=500)] = ""


class Deciding(Order):
    state: Any = ""
    question: Annotated[Text, Field(min_length=1)]
    options: Annotated[list[Option], Field(min_length=2, max_length=MOST_OPTIONS)]
    instructions: Text = ""
    answer: Text | None = None

    @field_validator("state")
    @classmethod
    def _text_or_object(cls, state: Any) -> Any:
        if not isinstance(state, str | dict | list):
            raise ValueError("send text or an object")
        return _within(state, TEXT_LIMIT)

    @field_validator("options", mode="before")
    @classmethod
    def _spelt_out(cls, options: Any) -> Any:
        if isinstance(options, dict):
            return [{"name": name, "description": description} for name, description in options.items()]
        if isinstance(options, list):
            return [{"name": option} if isinstance(option, str) else option for option in options]
        return options

    @field_validator("options")
    @classmethod
    def _distinct(cls, options: list[Option]) -> list[Option]:
        if len({option.name.casefold() for option in options}) < len(options):
            raise ValueError("two options have the same name")
        return options

    @model_validator(mode="after")
    def _something_to_judge(self) -> "Deciding":
        if self.answer is None and _is_empty(self.state):
            raise ValueError("send a state or an answer to judge")
        return self


class Planning(Order):
    prompt: Text
    transcript: Any

    @field_validator("transcript")
    @classmethod
    def _some_cases(cls, transcript: Any) -> Any:
        if not isinstance(transcript, str | list) or _is_empty(transcript):
            raise ValueError("send text, or a list of at least one case")
        return _within(transcript, TRANSCRIPT_LIMIT)
