"""Proposes a course's skills: from the model, after one repair if need be, or else from the headings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import get_args

from activities.llm import prompts
from activities.llm.gateway import RequestRefused
from mastery.drafting import asking, outline_reply, planning
from mastery.drafting.brief import MOST_SKILLS, Brief, Plan
from mastery.drafting.lesson import How
from mastery.drafting.outline_reply import Proposal, Proposed
from mastery.sources import dividing, retrieving
from mastery.sources.reading import Document, Excerpt
from mastery.sources.words import terms

PROMPT, PART_PROMPT, TITLE_PROMPT = "outline", "outline_part", "outline_title"
# A small model writes in English unless it has first named another language.
BEGIN = "Language:"
FEWEST, MOST, MOST_BUILTIN, FOR_A_TOPIC = 3, 8, 4, 4
# The material earns one more skill at each of these lengths, in characters.
SIZES = (6000, 15_000, 30_000, 60_000, 120_000)
READ, READ_BUILTIN = 14_000, 5000
TOKENS, TOKENS_A_SKILL = 100, 110
LEARNERS = {"novice": "new to the subject", "neutral": "", "advanced": "already familiar with the basics"}
FROM_A_SOURCE = "Take them from the main points of the source text, from its beginning to its end."
FROM_A_TOPIC = "Start with the foundations."


def propose(documents: Sequence[Document], brief: Brief, most_skills: int | None = None) -> Plan:
    """A plan with no problems. Raises ModelUnavailable, or ValueError if there is neither a topic nor any text."""
    documents = [document for document in documents if document.passages]
    if not documents and not brief.topic:
        raise ValueError("Give a document or a topic.")
    count = skills_wanted(documents, most_skills)
    if parts := _parts(documents, brief, count):
        return _part_by_part(parts, documents, brief)
    messages = prompts.messages(
        PROMPT,
        material=_material(documents, brief),
        topic=brief.topic,
        learners=LEARNERS[brief.learners],
        count=str(count),
        scope=FROM_A_SOURCE if documents else FROM_A_TOPIC,
        language_of="the source text" if documents else "the teacher's request",
    )

    def faults(skills: list[Proposed]) -> str:
        enough = len(skills) >= min(count, FEWEST)
        return "" if enough else f"It has {len(skills)} different skills with both a Skill line and a Summary line."

    proposal, how = _ask(PROMPT, messages, count, faults)
    return planning.plan_of(proposal or planning.from_headings(documents, brief, count), documents, brief).model_copy(
        update={"how": how}
    )


def _ask(
    prompt: str, messages: list[dict[str, str]], count: int, faults_of: Callable[[list[Proposed]], str]
) -> tuple[Proposal | None, How]:
    how: How
    for how in ("first", "repaired"):
        try:
            reply = asking.ask(prompt, messages, TOKENS + TOKENS_A_SKILL * count, begin=BEGIN)
        except RequestRefused:
            break
        whole = reply.whole_lines
        proposal = outline_reply.read(whole)
        proposal.skills = [skill for skill in proposal.skills if skill.summary][:count]
        if not (faults := faults_of(proposal.skills)):
            return proposal, how
        repair = prompts.read(f"{prompt}.repair.txt").strip().format(faults=faults, count=count)
        messages = [*messages, {"role": "assistant", "content": whole or BEGIN}, {"role": "user", "content": repair}]
    return None, "fallback"


def _part_by_part(parts: list[list[Excerpt]], documents: list[Document], brief: Brief) -> Plan:
    """The model sees one part at a time. Shown several, a small one blends them."""
    skills: list[Proposed] = []
    hows = set()
    for number, part in enumerate(parts, 1):
        # A small model is apt to copy a name that it is shown.
        earlier = "" if asking.model().builtin else "; ".join(f"{skill.number}. {skill.title}" for skill in skills)
        messages = prompts.messages(
            PART_PROMPT, material=_text(part), earlier=earlier, learners=LEARNERS[brief.learners]
        )
        proposal, how = _ask(PART_PROMPT, messages, 1, partial(_part_faults, part, skills))
        skills.append(replace(proposal.skills[0] if proposal else planning.from_part(part, skills), number=number))
        hows.add(how)
    about = " · ".join(skill.title for skill in skills)
    plan = planning.plan_of(Proposal(_title(documents, skills), about, skills), documents, brief, parts)
    return plan.model_copy(update={"how": max(hows, key=get_args(How).index)})


def _part_faults(part: list[Excerpt], earlier: list[Proposed], skills: list[Proposed]) -> str:
    if not skills:
        return "It needs both a Skill line and a Summary line."
    if any(skills[0].title.casefold() == skill.title.casefold() for skill in earlier):
        return "An earlier lesson has that name."
    if set(terms(f"{skills[0].title} {skills[0].summary}")).isdisjoint(terms(_text(part))):
        return "It must be about the source text, and in its language."
    return ""


def _title(documents: list[Document], skills: list[Proposed]) -> str:
    lines = [
        f"From: {planning.name_of(each.name)} ({dividing.titles(each.passages[0])[0]})".removesuffix(" ()")
        for each in documents
    ]
    lines += [f"Lesson: {skill.title}" for skill in skills]
    messages = prompts.messages(TITLE_PROMPT, material="\n".join(lines))
    try:
        return outline_reply.read(asking.ask(TITLE_PROMPT, messages, TOKENS, begin="Title:").whole_lines).title
    except RequestRefused:
        return ""


def skills_wanted(documents: Sequence[Document], most_skills: int | None = None) -> int:
    """By the size of the material. Each skill costs the built-in model minutes, so it gets fewer by default."""
    size = sum(len(passage.text) for document in documents for passage in document.passages)
    wanted = FEWEST + sum(size > step for step in SIZES) if documents else most_skills or FOR_A_TOPIC
    return max(1, min(wanted, MOST_SKILLS, most_skills or (MOST_BUILTIN if asking.model().builtin else MOST)))


def _room() -> int:
    return READ_BUILTIN if asking.model().builtin else READ


def _fits(passages: list[Excerpt]) -> bool:
    return sum(len(passage.heading) + len(passage.text) for passage in passages) <= _room()


def _parts(documents: list[Document], brief: Brief, count: int) -> list[list[Excerpt]]:
    """The passages of each skill, when the model cannot read everything. Left to choose, it stays near the start."""
    if _fits([passage for document in documents for passage in document.passages]) or _on_topic(documents, brief):
        return []
    room = min(_room(), retrieving.MOST_CHARACTERS)
    return [dividing.heart(stretch, room) for stretch in dividing.stretches(documents, count)]


def _on_topic(documents: list[Document], brief: Brief) -> list[Excerpt]:
    """A teacher who names a topic wants that part of a long document."""
    return retrieving.search(documents, brief.topic, retrieving.MOST_PASSAGES)


def _material(documents: list[Document], brief: Brief) -> str:
    passages = [passage for document in documents for passage in document.passages]
    return _text(passages) if _fits(passages) else prompts.shorten(_text(_on_topic(documents, brief)), _room())


def _text(passages: list[Excerpt]) -> str:
    sections = groupby(passages, lambda passage: passage.heading)
    return "\n".join(
        "\n".join([f"# {heading}"] * bool(heading) + [each.text for each in section]) for heading, section in sections
    )
