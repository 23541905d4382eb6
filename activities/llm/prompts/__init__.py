"""Prompts are the files in this folder.

A line of `---` parts the system message from the user's. `{name}` is a field, and a paragraph is left out when one
of its fields is empty. A prompt's version is a digest of its files, so that an edit can never meet a stale cache.
"""

import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
# The tags that mark data in our prompts, thinking tags, and the control tokens of chat templates.
MARKUP = re.compile(
    r"<(?=[\s/]*(?:student_answer|activity_state|bucket_list|to_translate|language_request|run_log|think)\b"
    r"|\s*/?\s*source_text\b"
    r"|[|｜][\w▁]+[|｜]>|(?:start|end)_of_turn>)",
    re.IGNORECASE,
)


def messages(name: str, **fields: str) -> list[dict[str, str]]:
    """The prompt, filled in. No field can open or close a tag of ours, whoever wrote it."""
    safe = {field: MARKUP.sub("&lt;", text.strip()) for field, text in fields.items()}
    return [
        {"role": role, "content": "\n\n".join(text.format_map(safe) for text, used in part if all(map(safe.get, used)))}
        for role, part in zip(("system", "user"), _paragraphs(name), strict=True)
    ]


@cache
def version(name: str) -> str:
    digest = hashlib.sha256("".join(read(path.name) for path in sorted(FOLDER.glob(f"{name}.*"))).encode())
    return f"{name}-{digest.hexdigest()[:8]}"


def read(filename: str) -> str:
    return (FOLDER / filename).read_text(encoding="utf-8")


def state(metadata: dict[str, Any], value_limit: int) -> str:
    """Metadata as a line for each key."""
    return "\n".join(
        f"{key}: {shorten(json.dumps(value, ensure_ascii=False), value_limit)}" for key, value in metadata.items()
    )


def shorten(text: str, limit: int) -> str:
    """At most about `limit` characters, from both ends: the point is usually made first or last."""
    return text if len(text) <= limit else f"{text[: limit // 2]} […] {text[-(limit // 2) :]}"


@cache
def _paragraphs(name: str) -> list[list[tuple[str, list[str]]]]:
    return [
        [(text, re.findall(r"{(\w+)}", text)) for text in part.strip().split("\n\n")]
        for part in read(f"{name}.txt").split("\n---\n")
    ]
