"""Every row that points at a student, and which of them a teacher may reach. Export and erasure both start here."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db.models import Q, QuerySet

from people.access import classes_taught_by
from people.models import User
from rooms.access import assignments_taught_by, rooms_taught_by
from rooms.models import Room


@dataclass(frozen=True)
class Holding:
    """With no path to a room, an assignment or a class, a row belongs to the account, and to administrators."""

    title: str
    model: str
    field: str
    room: str = ""
    assignment: str = ""
    school_class: str = ""
    unlink: bool = False  # The row is somebody else's record too, so erasure only empties the field.

    def rows(self, student: User) -> QuerySet[Any]:
        return apps.get_model(self.model)._default_manager.filter(**{self.field: student})

    def with_a_teacher(self, student: User) -> QuerySet[Any]:
        """Less the work that they did alone, which belongs to the account."""
        rows = self.rows(student)
        own = student.enrolments.filter(school_class__private=True).values("school_class")
        if self.room:
            rooms = Room.objects.filter(Q(school_class__in=own) | Q(assignment__school_class__in=own))
            return rows.exclude(**{f"{self.room}__in": rooms})
        return rows.exclude(**{f"{self.school_class}__in": own}) if self.school_class else rows

    def reached_by(self, actor: User, student: User) -> QuerySet[Any]:
        if actor.is_superuser:
            return self.rows(student)
        reach = Q(pk__in=[])
        for path, taught in (
            (self.room, rooms_taught_by),
            (self.assignment, assignments_taught_by),
            (self.school_class, classes_taught_by),
        ):
            if path:
                reach |= Q(**{f"{path}__in": taught(actor)})
        return self.rows(student).filter(reach)


HOLDINGS = [
    Holding("classes", "people.Enrolment", "student", school_class="school_class"),
    Holding("sign_in_codes", "people.OneTimeCode", "user"),
    Holding("chosen_for", "rooms.Assignment_students", "user", assignment="assignment"),
    Holding("allowances", "rooms.Allowance", "student", assignment="assignment"),
    Holding("memberships", "rooms.Membership", "user", room="room"),
    Holding("invitations", "rooms.RoomInvitation", "user", room="room"),
    Holding("answers", "rooms.Answer", "author", room="run__room"),
    Holding("messages", "rooms.Message", "author", room="room"),
    Holding("private_messages", "rooms.Message", "audience", room="room"),
    Holding("programs", "rooms.CodeRun", "author", room="room"),
    Holding("evidence", "mastery.Evidence", "learner", school_class="school_class"),
    Holding("mastery", "mastery.Mastery", "learner"),  # It spans classes: see `rooms.courses.moving`.
    Holding("completions", "mastery.Completion", "learner", school_class="school_class"),
    Holding("goals", "rooms.Goal", "learner"),
    Holding("rooms_made", "rooms.Room", "maker", room="pk", unlink=True),
    Holding("reports_made", "rooms.Flag", "reporter", room="message__room", unlink=True),
    Holding("audit_about", "people.AuditEntry", "subject", school_class="school_class", unlink=True),
    Holding("audit_by", "people.AuditEntry", "actor", school_class="school_class", unlink=True),
]
# Links that only staff have. A test fails for a link to a user that is in neither list.
STAFF_ONLY = {
    "activities.Activity.owner",
    "activities.ApiToken.teacher",
    "activities.Activity_shared_with.user",
    "activities.Draft.editor",
    "activities.Version.author",
    "admin.LogEntry.user",
    "mastery.Course.owner",
    "mastery.Offering.teacher",
    "people.SchoolClass_reporters.user",
    "people.SchoolClass_teachers.user",
    "people.StaffInvitation.invited_by",
    "people.User_groups.user",
    "people.User_user_permissions.user",
    "rooms.Assignment.teacher",
    "rooms.Proposal.teacher",
    "rooms.Confirmation.teacher",
    "rooms.Regrade.teacher",
    "rooms.Room.teacher",
}


def held(actor: User, student: User) -> Iterator[tuple[Holding, QuerySet[Any]]]:
    return ((holding, holding.reached_by(actor, student)) for holding in HOLDINGS)


def may_reach(actor: User, student: User) -> bool:
    return not student.is_staff and (actor.is_superuser or any(rows.exists() for _, rows in held(actor, student)))


def reaches_all(actor: User, student: User) -> bool:
    """No other teacher has anything of theirs, so erasure takes the account too."""
    return all(
        rows.count() >= holding.with_a_teacher(student).count()
        for holding, rows in held(actor, student)
        if holding.room or holding.assignment or (holding.school_class and not holding.unlink)
    )


def rooms_of(actor: User, student: User) -> tuple[QuerySet[Room], QuerySet[Room]]:
    """The rooms in reach that were theirs alone, and those that they shared."""
    ids = {pk for each, rows in held(actor, student) if each.room for pk in rows.values_list(each.room, flat=True)}
    rooms = Room.objects.filter(pk__in=ids)
    others = User.objects.exclude(pk=student.pk)
    own = (
        rooms.filter(Q(assignment__mode="own") | Q(maker=student))
        .exclude(memberships__user__in=others.filter(is_staff=False))
        .exclude(messages__author__in=others.filter(is_staff=False))
    )
    alone = set(own.values_list("pk", flat=True))
    return Room.objects.filter(pk__in=alone), Room.objects.filter(pk__in=ids - alone)
