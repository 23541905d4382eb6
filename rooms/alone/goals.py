"""Naming a goal, and opening the course that is drafted for it."""

from datetime import timedelta
from typing import cast

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mastery import publishing
from mastery.drafting.brief import Brief, Learners
from people import audit, keeper
from people.models import AuditEntry, SchoolClass, User
from rooms.access import Refused
from rooms.courses.offering import offer
from rooms.drafting import finishing, starting
from rooms.models import Goal

MOST_GOALS, MOST_A_DAY, MOST_SKILLS = 5, 3, 5
NAMED = gettext_noop("Named a goal for learning alone")


@transaction.atomic
def name(learner: User, text: str, level: str = "") -> Goal:
    """Begins the drafting. Naming a goal that they already have gives that one. Raises Refused."""
    User.objects.select_for_update(no_key=True).get(pk=learner.pk)
    if same := learner.goals.filter(text__iexact=text, level=level).first():
        return same
    if learner.goals.count() >= MOST_GOALS:
        raise Refused(_("You can keep %d goals. Delete one to make room.") % MOST_GOALS)
    # Counted in the log, so that deleting a goal does not buy more of the model's time.
    named = AuditEntry.objects.filter(actor=learner, action=NAMED, created__gt=timezone.now() - timedelta(days=1))
    if named.count() >= MOST_A_DAY:
        raise Refused(_("You can name %d goals in a day. Try again tomorrow.") % MOST_A_DAY)
    _check_not_drafting(learner)
    brief = Brief(topic=text, learners=cast(Learners, level or "neutral"))
    try:
        drafting = starting.begin(keeper.account(), [], brief, unattended=True, most_skills=MOST_SKILLS)
    except Refused:
        raise _busy() from None
    audit.record(learner, NAMED)
    return Goal.objects.create(learner=learner, text=text, level=level, course=drafting.course)


@transaction.atomic
def retry(goal: Goal) -> None:
    _check_not_drafting(goal.learner, but=goal.pk)
    try:
        starting.resume(goal.course.drafting)
    except Refused:
        raise _busy() from None


def _check_not_drafting(learner: User, but: int = 0) -> None:
    if any(goal.course.drafting.running for goal in learner.goals.exclude(pk=but)):
        raise Refused(_("A course is still being written for another of your goals. Wait for it, or delete that goal."))


def _busy() -> Refused:
    return Refused(_("The model is busy writing other people’s courses. Try again in a few minutes."))


@transaction.atomic
def open_course(goal: Goal) -> Goal:
    """Publishes it and sets it for a class of one, unless that has been done. Raises Refused."""
    goal = Goal.objects.select_for_update().get(pk=goal.pk)
    if goal.offering_id:
        return goal
    drafting, owner = goal.course.drafting, keeper.account()
    if drafting.status != drafting.Status.DRAFTED:
        raise Refused(_("This course is not ready yet."))
    try:
        course = finishing.publish(drafting.pk, owner)
    except Refused as refusal:
        raise Refused(_("This course cannot be opened. Delete the goal and name it again.") + f" {refusal}") from None
    for entry in course.draft["activities"]:
        entry["required"] = False  # Or they would be sent to the lesson on a skill that they had tested out of.
    publishing.publish(course, owner)
    own = SchoolClass.objects.create(name=_("Learning alone"), private=True, joining=SchoolClass.Joining.PERSONAL)
    own.enrolments.create(student=goal.learner)
    goal.offering = offer(course, own, owner)
    goal.offering.tutor = True
    goal.offering.save(update_fields=["tutor"])
    goal.save(update_fields=["offering"])
    return goal
