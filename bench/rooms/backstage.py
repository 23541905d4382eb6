"""What a scenario does inside the site's own process, through `Stage.backstage`."""

from itertools import cycle, islice
from typing import Any

from django.db import transaction
from django.test import Client

from activities.models import Activity
from activities.rendering import render
from people.models import Enrolment, Role, SchoolClass, User
from rooms import assigning, posting
from rooms.models import Answer, Message, Room


def graded_steps() -> dict[str, str]:
    """The step that each graded answer was graded against, by its key."""
    return {str(key): step for key, step in Answer.objects.exclude(grades=None).values_list("key", "step__key")}


def fill_room(total: int) -> int:
    """Bring the only room up to `total` messages of chat and Markdown. Gives the newest one's number."""
    room = Room.objects.get()
    run, student = room.runs.get(), room.memberships.get().user
    chat = "Why does that follow? I thought that it was the other way round."
    reply = "Look at the **premises** again:\n\n1. If $p$, then $q$.\n2. Not $q$.\n\nSo `p` cannot hold."
    kinds: list[dict[str, object]] = [
        {"kind": Message.Kind.CHAT, "author": student, "text": chat, "html": render(chat)},
        {"kind": Message.Kind.REPLY, "text": reply, "html": render(reply, by_model=True)},
    ]
    messages = [Message(**fields) for fields in islice(cycle(kinds), total - room.last_seq)]
    posting.post(room.pk, posting.take_places(room.pk, len(messages)), messages, run)
    return messages[-1].seq


def fill_school(slug: str, learners: int, classes: int) -> list[dict[str, Any]]:
    """Classes that have each been set the activity by their own teacher, and started it. Everyone is signed in."""
    activity = Activity.objects.get(slug=slug)
    return [_fill_class(activity, number, range(number, learners, classes)) for number in range(classes)]


@transaction.atomic
def _fill_class(activity: Activity, number: int, learners: range) -> dict[str, Any]:
    teacher = User.objects.create(username=f"teacher-{number}", role=Role.TEACHER)
    school_class = SchoolClass.objects.create(name=f"Class {number + 1}")
    school_class.teachers.add(teacher)
    users = User.objects.bulk_create(User(username=f"learner-{n}", name=f"Learner {n + 1}") for n in learners)
    Enrolment.objects.bulk_create(Enrolment(school_class=school_class, student=user) for user in users)
    assignment = assigning.assign(activity, teacher, school_class=school_class)
    students = [
        {"name": user.name, "room": assigning.join(assignment, user).get_absolute_url(), "cookies": _sign_in(user)}
        for user in users
    ]
    return {"dashboard": f"/admin/live/{assignment.code}/", "cookies": _sign_in(teacher), "students": students}


def _sign_in(user: User) -> dict[str, str]:
    client = Client()
    client.force_login(user)
    return {name: cookie.value for name, cookie in client.cookies.items()}
