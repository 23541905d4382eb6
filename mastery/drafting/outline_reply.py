"""Reads the outline that a model wrote, however it was decorated. Pure."""

import re
from dataclasses import dataclass, field

LABELS = {
    "title": "title|course(?: title)?|t[ií]tulo|titre",
    "about": "about|acerca de|sobre",
    "skill": "skill|habilidad|competencia|compétence",
    "summary": "summary|description|resumen|résumé",
    "importance": "importance|criticality|importancia",
    "needs": "needs|prerequisites?|requires|necesita|necesidades|requiere",
    "kind": "kind|type|tipo",
}
LINE = re.compile(
    "(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in LABELS.items())
    + r") ?(?P<number>\d{0,2}) ?[:：](?P<value>.*)",
    re.IGNORECASE,
)
NUMBERED = re.compile(r"(\d{1,2})[.)] (.+)")


@dataclass
class Proposed:
    number: int
    title: str
    summary: str = ""
    importance: str = ""
    needs: str = ""
    kind: str = ""


@dataclass
class Proposal:
    title: str = ""
    about: str = ""
    skills: list[Proposed] = field(default_factory=list)


def read(reply: str) -> Proposal:
    """Skills with no name, or the name of an earlier one, are left out."""
    proposal = Proposal()
    # The reply is begun with this label, and a model that skips it has its first line put straight after.
    for line in map(_bare, reply.removeprefix("Language:").splitlines()):
        numbered = NUMBERED.fullmatch(line)
        match = LINE.fullmatch(numbered[2] if numbered else line)
        last = proposal.skills[-1] if proposal.skills else None
        if match:
            label, value = next(name for name in LABELS if match[name]), _value(match["value"])
            if label == "skill":
                proposal.skills.append(Proposed(int(match["number"] or len(proposal.skills) + 1), value))
            elif last:
                label = "summary" if label == "about" else label
                setattr(last, label, getattr(last, label) or value)
            elif label == "title":
                proposal.title = value or proposal.title
            elif label in ("about", "summary"):
                proposal.about = value
        elif numbered:
            title, _, summary = numbered[2].partition(": ")
            proposal.skills.append(Proposed(int(numbered[1]), _value(title), _value(summary)))
    firsts = {skill.title.casefold(): skill for skill in reversed(proposal.skills)}
    proposal.skills = [skill for skill in proposal.skills if skill.title and firsts[skill.title.casefold()] is skill]
    return proposal


def _bare(line: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in line)
    return " ".join(printable.replace("**", "").split()).lstrip("#>*-• ")


def _value(text: str) -> str:
    text = text.strip()
    if text[:1] in '"“' and text[-1:] in '"”':
        text = text[1:-1].strip()
    return text
