"""Makes a plan with no problems from what a model proposed, or from a text's headings when it proposed nothing."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePath
from textwrap import shorten

from django.utils.text import Truncator, slugify

from mastery.definition import Criticality
from mastery.drafting.brief import LONGEST_SUMMARY, LONGEST_TITLE, Brief, Kind, Plan, PlannedSkill
from mastery.drafting.outline_reply import Proposal, Proposed
from mastery.sources import dividing, retrieving
from mastery.sources.reading import Document, Excerpt

CRITICALITIES: dict[str, Criticality] = {"cr[ií]ti|essential|high": "critical", "context|background|low": "contextual"}
KINDS: dict[str, Kind] = {"mix": "mix", "expl": "explanation", "e[xj]erc": "exercise", "chart|gr[aá]": "chart"}
FIGURES_FOR_A_CHART = 6
LONGEST_ID = 40


def plan_of(proposal: Proposal, documents: list[Document], brief: Brief, parts: Sequence[list[Excerpt]] = ()) -> Plan:
    skills: list[PlannedSkill] = []
    earlier: dict[int, PlannedSkill] = {}
    for place, proposed in enumerate(proposal.skills):
        title = Truncator(proposed.title.rstrip(".") or proposed.title).chars(LONGEST_TITLE)
        if parts and not retrieving.is_short(documents):
            passages = parts[place]
        else:
            passages = retrieving.for_skill(documents, f"{title}. {proposed.summary}")
        skill = PlannedSkill(
            id=_id(title, [each.id for each in skills]),
            title=title[:LONGEST_TITLE],
            summary=Truncator(proposed.summary).chars(LONGEST_SUMMARY)[:LONGEST_SUMMARY],
            criticality=next(
                (value for words, value in CRITICALITIES.items() if re.match(words, proposed.importance, re.I)),
                "recommended",
            ),
            prerequisites=_needed(proposed.needs, earlier),
            passages=passages,
            kind=_kind(proposed.kind, passages) if brief.kind == "auto" else brief.kind,
        )
        skills.append(skill)
        earlier.setdefault(proposed.number, skill)
    if not any(skill.criticality == "critical" for skill in skills):
        skills[0].criticality = "critical"
    title = proposal.title or brief.topic or name_of(documents[0].name)
    return Plan(title=title[:LONGEST_TITLE], description=proposal.about[:LONGEST_SUMMARY], skills=skills)


def _needed(needs: str, earlier: dict[int, PlannedSkill]) -> list[str]:
    """Only an earlier skill can be needed, so there is never a cycle."""
    numbers = {int(number) for number in re.findall(r"\b\d{1,2}\b", needs)}
    return [
        skill.id for number, skill in earlier.items() if number in numbers or skill.title.casefold() in needs.casefold()
    ]


def _kind(said: str, passages: list[Excerpt]) -> Kind:
    kind: Kind = next((value for words, value in KINDS.items() if re.match(words, said, re.I)), "mix")
    figures = sum(len(re.findall(r"\d[\d.,]*", passage.text)) for passage in passages)
    return "explanation" if kind == "chart" and figures < FIGURES_FOR_A_CHART else kind


def _id(title: str, taken: list[str]) -> str:
    name = shorten(slugify(title).replace("-", " "), LONGEST_ID, placeholder="").replace(" ", "-")
    name = name if name[:1].isalpha() else f"skill-{name or len(taken) + 1}"
    while name in taken:
        name += f"-{len(taken) + 1}"
    return name


def from_part(part: list[Excerpt], earlier: list[Proposed]) -> Proposed:
    number, titles = len(earlier) + 1, dividing.titles(part[0])
    # “Section 1” says nothing without the heading above it.
    title = ", ".join(titles) if re.fullmatch(r"\w+ \d+", titles[-1]) else titles[-1] or name_of(part[0].source)
    taken = any(skill.title == title for skill in earlier)
    return Proposed(number, f"{title} ({number})" if taken else title, _opening(part[0].text))


def from_headings(documents: list[Document], brief: Brief, count: int) -> Proposal:
    """The longest sections, in their own order. With no headings, a skill for each document, or for the topic."""
    sections: dict[str, str] = {}
    for document in documents:
        for headings, passages in groupby(dividing.teachable(document), dividing.titles):
            title = headings[-1] or name_of(document.name)
            sections[title] = max(sections.get(title, ""), " ".join(each.text for each in passages), key=len)
    longest = sorted(sections, key=lambda title: -len(sections[title]))[:count]
    titles = [title for title in sections if title in longest] or [
        " ".join(brief.topic.split()) or name_of(documents[0].name)
    ]
    return Proposal(skills=[Proposed(n, title, _opening(sections.get(title, ""))) for n, title in enumerate(titles, 1)])


def _opening(text: str) -> str:
    return shorten(text[:400], 200, placeholder="…")


def name_of(filename: str) -> str:
    return " ".join(re.split(r"[-_\s]+", PurePath(filename).stem)).strip() or "Document"
