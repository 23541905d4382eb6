"""Publishing a drafted course with its activities: all of it, or nothing."""

from django.db import transaction
from django.utils.translation import gettext as _

from activities import attachments, drafts
from activities.publishing import InvalidActivity
from mastery import drafts as course_drafts
from mastery import publishing
from mastery.definition import Outline
from mastery.drafting.brief import Plan
from mastery.drafting.drafting import outline_of
from mastery.models import Course
from people.models import User
from rooms.access import Refused
from rooms.drafting import revising
from rooms.models import DraftedSkill, Drafting


@transaction.atomic
def publish(drafting_id: int, teacher: User) -> Course:
    drafting = revising.unpublished(drafting_id)
    if drafting.status != Drafting.Status.DRAFTED:
        raise Refused(_("Not every activity is written yet."))
    plan, course = Plan.model_validate(drafting.plan), drafting.course
    names = {skill.id: skill.name for skill in plan.skills}
    slugs = {row.key: _publish_activity(row, names[row.key], teacher) for row in drafting.skills.all()}
    try:
        course_drafts.save(course, _joined(course_drafts.of(course), outline_of(plan, slugs)), course.revision)
        publishing.publish(course, teacher)
    except publishing.InvalidCourse as invalid:
        raise Refused(invalid.errors[0]) from None
    drafting.status = Drafting.Status.PUBLISHED
    drafting.save(update_fields=["status"])
    return course


def _publish_activity(row: DraftedSkill, name: str, teacher: User) -> str:
    if not row.activity:
        raise Refused(_("The activity for “%s” has been deleted. Leave that skill out.") % name)
    draft = drafts.of(row.activity)
    mend = _("Open “%(name)s” in the editor and put this right: %(fault)s")
    if missing := attachments.missing(row.activity, draft.source):
        raise Refused(mend % {"name": name, "fault": _("%s is missing.") % missing[0]})
    try:
        if drafts.has_changes(draft):
            drafts.publish(draft, teacher)
    except InvalidActivity as invalid:
        raise Refused(mend % {"name": name, "fault": invalid}) from None
    except (drafts.Conflict, drafts.PublishedMeanwhile):
        raise Refused(mend % {"name": name, "fault": _("It has been changed elsewhere.")}) from None
    return row.activity.slug


def _joined(own: Outline, drafted: Outline) -> Outline:
    """Whatever the teacher did meanwhile on the course's own page stands."""
    keys, slugs = {skill.id for skill in own.skills}, {entry.slug for entry in own.activities}
    return own.model_copy(
        update={
            "skills": [*(skill for skill in drafted.skills if skill.id not in keys), *own.skills],
            "activities": [*(entry for entry in drafted.activities if entry.slug not in slugs), *own.activities],
        }
    )
