"""What each column of a question sheet holds, going by its heading."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# The first to fit a whole heading wins. N is a number or a letter.
_ROLES = {
    "number": r"(question |q |item )?(number|no|num|nr|id)",
    "question": r"questions?( text| stem| prompt| wording)?|q|prompt|stem|problem|term|front|pregunta|frage|pergunta",
    "right": r"(correct|right)( (answer|option|choice|response|letter)s?)?( letter| number| no| text| index)?"
    r"|(answer )?key|answer (letter|number)|respuesta correcta|bonne reponse|reponse correcte|richtige antwort",
    "answer": r"(model |expected |accepted |sample )?(answers?|response)( text)?|ans|definition|back"
    r"|respuesta|reponse|antwort|resposta",
    "also": r"(alternative|alternate|other|accepted|acceptable|correct) answers? ?N?|alternatives?|also accept(ed)?",
    "wrong": r"((incorrect|wrong)( answer| option| choice)?|distractor)s? ?N?",
    "option": r"(answer )?(option|choice|opt|answer|alternative|opcion|respuesta|reponse|antwort|choix) ?N|N",
    "options": r"(answer )?(options|choices)",
    "hint": r"(hint|clue|tip)s? ?N?|pista|indice|hinweis",
    "if_right": r"(correct|right)( answer)? feedback|feedback (if |when |for )?(correct|right)",
    "if_wrong": r"(incorrect|wrong)( answer)? feedback|feedback (if |when |for )?(incorrect|wrong)",
    "explanation": r"(general |answer )?(feedback|explanation)|rationale",
    "solution": r"(worked )?solution|losung",
    "section": r"section|category|topic|unit|chapter|round|tema|thema",
    "title": r"(question )?(title|name)",
    "type": r"(question )?(type|kind)",
    "tolerance": r"tolerance|margin",
}
_PATTERNS = {role: re.compile(words.replace("N", r"(?:\d\d?|[a-j])")) for role, words in _ROLES.items()}
_REPEATABLE = {"number", "also", "wrong", "option", "hint"}


def _name(heading: str) -> str:
    # Templates add advice to a heading: "Answer 1 - max 75 characters", "Correct answer(s)".
    name = re.split(r"\s[-–—]\s|\(|\n", heading[:200])[0].replace("#", " number ")
    name = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def _place(heading: str) -> int:
    """Where an option comes, from its letter or number."""
    label = re.findall(r"\d+$|.$", _name(heading))[0]
    return int(label) if label.isdecimal() else ord(label) - ord("a") + 1


@lru_cache(maxsize=1024)
def _role(heading: str) -> str | None:
    name = _name(heading)
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(name)), None)


def roles(header: Sequence[str]) -> dict[str, list[int]]:
    """The columns that play each role."""
    found: dict[str, list[int]] = {}
    for column, heading in enumerate(header):
        role = _role(heading) if _name(heading) else None
        if role and (role in _REPEATABLE or role not in found):
            found.setdefault(role, []).append(column)
    found.get("option", []).sort(key=lambda column: _place(header[column]))
    found.get("hint", []).sort(key=lambda column: _name(header[column]))
    if len(found.get("option", [])) == 1 and not {"right", "answer"} & found.keys():  # "Q" and "A"
        found["answer"] = found.pop("option")
    if stand_in := next((role for role in ("right", "answer", "solution", "also") if role in found), None):
        found["right"] = found.pop(stand_in)
    if "solution" in found:
        found.setdefault("explanation", found.pop("solution"))
    found.pop("answer", None)
    return found


def is_header(cells: Sequence[str]) -> bool:
    found = roles(cells)
    return "question" in found and ("right" in found or "option" in found)
