"""The site's own first words of a reply, so that what the tutor does never rests on a model's obedience."""

from django.utils.translation import gettext as _

from rooms.courses.guiding import Known
from rooms.tutor.situation import Situation, Slip


def unmentioned(now: Situation, topic: Known | None) -> Slip | None:
    """Their last error in this skill, unless the tutor has already spoken of it."""
    slip = now.slip_in(topic)
    mentioned = {(each.tutoring or {}).get("slip") for each in now.earlier}
    return slip if slip and slip.evidence_id not in mentioned else None


def about_error(now: Situation, topic: Known | None) -> str:
    if not (topic and (slip := unmentioned(now, topic))):
        return ""
    lines = {
        "detail": _("Your last answer on “%s” was close, so let’s check the details."),
        "procedure": _("Your last answer on “%s” may have gone wrong in the method, so let’s take it step by step."),
        "concept": _("Your last answer on “%s” suggests a mix-up about the idea, so let’s go back to what it means."),
    }
    return lines[slip.kind] % topic.skill


def lead_in(now: Situation, topic: Known | None, has_asked: bool) -> str:
    """Words after which even a small model asks, or turns away from the open question."""
    if not has_asked:
        slip = now.slip_in(topic)
        about = {
            "detail": _("First, a question about how to check an answer:"),
            "procedure": _("First, a question about which step to start with:"),
        }
        return about.get(slip.kind if slip else "", _("First, a question for you:"))
    return _("Think of a different example:") if now.question else ""
