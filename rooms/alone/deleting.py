"""Deleting a goal, with its course, its activities and all the work done in them."""

from django.db import transaction
from django.db.models import Q

from activities.models import Activity
from people.models import AuditEntry
from rooms import assigning, events
from rooms.alone import flagging
from rooms.models import Assignment, Flag, Goal, Room


@transaction.atomic
def delete(goal: Goal, keep_flags: bool = True) -> None:
    """A flag that nobody has handled yet outlives the goal, unless the learner is being erased."""
    course, offering = goal.course, goal.offering
    activities = list(Activity.objects.filter(pk__in=course.drafting.skills.values("activity")))
    goal.delete()
    if offering:
        own = offering.school_class
        rooms = Room.objects.filter(Q(school_class=own) | Q(assignment__school_class=own))
        waiting = Flag.objects.filter(message__room__in=rooms, message__author=goal.learner, handled=None)
        for each in waiting if keep_flags else ():
            flagging.flag(goal.learner, each.text, each.concern)
        for room in rooms:
            events.recheck(events.group(room.pk))
        rooms.delete()
        Assignment.objects.filter(school_class=own).delete()
        AuditEntry.objects.filter(school_class=own).delete()
        offering.delete()
        own.delete()
    for title in {course.title, *(activity.title for activity in activities)}:  # They may repeat the learner's words.
        AuditEntry.objects.filter(actor=course.owner_id, detail__startswith=f"{title} (").delete()
    course.delete()
    for activity in activities:
        assigning.delete_activity(activity)
