"""The tools whose replies are our own words. None of them can write evidence or mastery."""

from django.utils.translation import gettext as _

from rooms.courses import guiding, practice
from rooms.courses.guiding import Known
from rooms.tutor.situation import Situation

MOST_NAMED = 12


def read_map(now: Situation) -> str:
    headings = {
        "knows": _("Mastered"),
        "thinks": _("Worth a second look"),
        "learning": _("Learning"),
        "unasked": _("Not asked yet"),
    }
    lines = []
    for place, heading in headings.items():
        if titles := [each.skill.title for each in now.map.skills if each.place == place]:
            lines.append(f"- **{heading}:** {', '.join(titles[:MOST_NAMED])}{'…' * (len(titles) > MOST_NAMED)}")
    return "\n".join(lines) or _("This course has activities, but no skills to master.")


def decline() -> str:
    return _(
        "I won’t give you the answer, but I can help you to find it. "
        "Tell me what you think so far, or say “I’m stuck” and we will take it a step at a time."
    )


def suggest(now: Situation) -> tuple[str, int | None]:
    """What to say, and the skill that it is about."""
    step = guiding.next_step(now.map)
    how = ""
    if step.do in ("practice", "review") and not now.question:
        how = _("Say “Quiz me” when you are ready.")
    elif step.do in ("activity", "probe", "certificate"):
        how = _("You will find it at the top of the course’s page.")
    return f"**{step.title}**\n\n{step.why} {how}".strip(), step.skill.pk if step.skill else None


def start_quiz(now: Situation, named: Known | None) -> tuple[str, int | None]:
    """An ordinary sitting of practice. Raises Refused."""
    known = named or now.topic
    if not named and known and known.mastered and not now.question:
        known = None  # That is done with, unless they ask for it.
    skill = known.skill if known else guiding.next_step(now.map).skill
    if skill is None and now.map.skills:
        skill = min(now.map.skills, key=lambda each: (each.mastered, each.mastery.estimate)).skill
    if skill is None:
        return _("This course has activities, but no skills to master."), None
    practice.start(now.offering, now.learner, skill)
    if now.map.practising and now.map.practising.skill_id == skill.pk:
        return _("Your quiz on “%s” is still open. This is the question:") % skill + f"\n\n{now.question}", skill.pk
    return _("Here is a quiz on “%s”. You can leave it and come back.") % skill, skill.pk
