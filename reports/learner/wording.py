"""The words for where somebody stands: kind ones for a learner, and plain ones for their teacher."""

from django.utils.translation import gettext as _

from mastery.rule import Standing


def places(own: bool) -> dict[str, str]:
    return {
        "knows": _("You know this") if own else _("Knows"),
        "thinks": _("Worth a second look") if own else _("Only thinks they know"),
        "learning": _("Learning"),
        "unasked": _("Not asked yet"),
    }


def effect(before: Standing, after: Standing, passed: bool, aided: bool) -> str:
    """What one answer did, read from the rule's standing on either side of it."""
    if before.state == "mastered":
        if after.faded != before.faded:
            return _("Still mastered, but now due for review.") if after.faded else _("Reviewed, and fresh again.")
        return _("Already mastered, and it stays so.")
    if after.state == "mastered":
        return _("This passed the test, and mastered the skill.") if after.by_probe else _("This mastered the skill.")
    if after.by_probe:
        return _("The test went on.") if after.next_probe else _("The test ended here, without mastering the skill.")
    if after.state == "needs_review" and before.state != "needs_review":
        return _("A fourth miss on this question, so the teacher was asked to help.")
    if not passed:
        return _("The streak went back to nothing.") if before.streak else _("The streak stayed at nothing.")
    if after.streak != before.streak:
        return _("Added to the streak.")
    if aided:
        return _("Not added to the streak, since it came after help or another try.")
    return _("Not added to the streak, which has this question already.")
