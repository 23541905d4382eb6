"""Of a model's Markdown, only code and bold take effect. The rest is shown as it was written."""

import re

from activities.importers import wording

_FENCED = re.compile(r"^```[\w+#-]* *\n((?:(?!```).)+?)\n``` *$", re.MULTILINE | re.DOTALL)
_CODE = re.compile(r"(?<!`)`[^`\n]+`(?!`)")
# Characters for private use stand in for the marks while the rest is escaped.
_FOR_CODE, _FOR_BOLD = "\ue000", "\ue001"
_BOLD = re.compile(rf"(?<![\w*])\*\*((?:[^\W_]|{_FOR_CODE})[^*\n]*)(?<!\s)\*\*(?![\w*])")
# Templates are filled in even inside code, where they cannot be escaped.
_TEMPLATE = re.compile(r"\{[{%]|metadata\.")


def with_listings(text: str) -> str:
    """For a text that stands alone: words put before or after it would break a fence.

    A listing is marked as text, or a room would guess its language and offer to run it.
    """
    if _TEMPLATE.search(text := wording.printable(text)):
        return prose(text)
    pieces = [
        f"```text\n{piece}\n```" if index % 2 else prose(piece) for index, piece in enumerate(_FENCED.split(text))
    ]
    return "\n\n".join(filter(None, pieces))


def prose(text: str) -> str:
    spans: list[str] = []

    def set_aside(code: re.Match[str]) -> str:
        if _TEMPLATE.search(code[0]):
            return code[0]
        spans.append(code[0])
        return _FOR_CODE

    text = re.sub(f"[{_FOR_CODE}{_FOR_BOLD}]", "", wording.printable(text))
    text = _BOLD.sub(rf"{_FOR_BOLD}\1{_FOR_BOLD}", _CODE.sub(set_aside, text))
    markdown = wording.from_text(text).markdown
    # Even a lone dollar sign is escaped, since with one in the text beside it, it could make a formula.
    if text.count("$") == 1:
        markdown = markdown.replace("$", r"\$")
    return re.sub(_FOR_CODE, lambda _: spans.pop(0), markdown.replace(_FOR_BOLD, "**"))


def unmarked(text: str) -> str:
    """For a title, which is never Markdown."""
    return _CODE.sub(lambda code: code[0][1:-1], _BOLD.sub(r"\1", text))
