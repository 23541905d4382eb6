"""What is timed in the made-up school, each with its target in milliseconds."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

from asgiref.sync import async_to_sync
from django.db import transaction
from django.test import Client
from django.urls import reverse

from activities.models import Activity
from mastery.models import Completion, Evidence, Mastery, Offering
from people.models import User
from rooms.courses import evidence
from rooms.models import Answer
from rooms.review import overriding

PAGE, CSV, XLSX, CORRECTION = 200, 2_000, 10_000, 500  # The exports' grow in step beyond 1,000 learners.


def size() -> str:
    counted: dict[str, Any] = {
        "learners": User.objects.filter(role="student"),
        "activities": Activity.objects,
        "answers": Answer.objects,
        "pieces of evidence": Evidence.objects,
        "states": Mastery.objects,
        "completions": Completion.objects,
    }
    return ", ".join(f"{rows.count():,} {name}" for name, rows in counted.items())


def signed_in(user: User) -> Client:
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return client


def fetch(client: Client, address: str) -> None:
    response: Any = client.get(address)
    if response.status_code != 200:
        raise RuntimeError(f"{address} answered {response.status_code}")

    async def read_all() -> None:
        async for _chunk in response:
            pass

    if response.streaming:
        async_to_sync(read_all)()


def student_pages(offering: Offering, answer: Answer, completion: Completion) -> dict[str, str]:
    return {
        "home": "/",
        "rooms": "/rooms/",
        "room": answer.run.room.get_absolute_url(),
        "course": reverse("my-course", args=[offering.pk]),
        "skill": reverse("my-skill", args=[offering.pk, offering.course.skills.all()[0].pk]),
        "certificate": reverse("certificate", args=[completion.pk]),
    }


def staff_pages(offering: Offering, answer: Answer) -> dict[str, str]:
    assignment, step = answer.run.room.assignment, answer.step
    assert assignment and step
    slug, class_id, student = assignment.activity.slug, offering.school_class_id, answer.author_id
    skill = offering.course.skills.all()[0].pk
    return {
        "home": "/admin/",
        "classes": "/admin/classes/",
        "activities": reverse("studio"),
        "class": f"/admin/class/{class_id}/",
        "student": f"/admin/class/{class_id}/student/{student}/",
        "student's data": f"/admin/student/{student}/data/",
        "activity": f"/admin/activity/{slug}/",
        "editor": f"/admin/activity/{slug}/edit/",
        "activity's paths": reverse("activity-paths", args=[slug]),
        "assign": f"/admin/assign/?class={class_id}",
        "assignment": f"/admin/assignment/{assignment.code}/",
        "student's assignment": f"/admin/assignment/{assignment.code}/student/{student}/",
        "live dashboard": f"/admin/live/{assignment.code}/",
        "live step": f"/admin/live/{assignment.code}/step/{step.identity}/",
        "room": answer.run.room.get_absolute_url(),
        "rooms": "/rooms/",
        "review queue": "/admin/review/",
        "review steps": "/admin/review/steps/",
        "review step": f"/admin/review/step/{step.identity}/",
        "review answer": f"/admin/review/answer/{answer.pk}/",
        "improve a step": f"/admin/improve/{step.identity}/",
        "flags": "/admin/flags/",
        "audit log": "/admin/audit/",
        "courses": "/admin/courses/",
        "course": f"/admin/course/{offering.course.slug}/",
        "heat map": reverse("offering", args=[offering.pk]),
        "student's course": reverse("student-course", args=[offering.pk, student]),
        "student's skill": reverse("student-skill", args=[offering.pk, student, skill]),
        "report": "/admin/reports/",
        "report, one class": f"/admin/reports/?class={class_id}",
        "report, one course": f"/admin/reports/?course={offering.course.slug}",
        "report, one activity": f"/admin/reports/?activity={slug}",
        "courses' report": reverse("course-report"),
        "courses' report, one course": f"{reverse('course-report')}?course={offering.course.slug}",
    }


ADMINISTRATORS_PAGES = {
    "settings": "/admin/settings/",
    "people": "/admin/people/user/",
    "stored rooms": "/admin/rooms/room/",
    "stored runs": "/admin/rooms/run/",
    "stored answers": "/admin/rooms/answer/",
}
EXPORTS = {
    **{f"{sheet}.csv": CSV for sheet in ("completion", "courses", "skills", "gradebook")},
    **{f"{sheet}.xlsx": XLSX for sheet in ("completion", "courses", "skills", "gradebook")},
    "answers.csv": None,  # Ten times as many rows, for which there is no target.
}


def measure(show: Callable[..., None]) -> None:
    completion = Completion.objects.order_by("pk")[0]
    offering = Offering.objects.get(course=completion.course, school_class=completion.school_class)
    theirs = Answer.objects.filter(author=completion.learner, run__room__assignment__offerings=offering)
    answer = theirs.filter(bucket="correct", provisional=False).order_by("pk")[0]
    pages = staff_pages(offering, answer)
    for role, user, addresses in (
        ("Student", completion.learner, student_pages(offering, answer, completion)),
        ("Teacher", offering.teacher, pages),
        ("Administrator", User.objects.get(username="administrator"), pages | ADMINISTRATORS_PAGES),
    ):
        client = signed_in(user)
        for name, address in addresses.items():
            show(f"{role}: {name}", partial(fetch, client, address), PAGE)
    growth = max(1, User.objects.filter(role="student").count() / 1000)
    for name, target in EXPORTS.items():
        show(f"Export: {name}", partial(fetch, client, f"/admin/reports/{name}"), target and target * growth, long=True)
    workbook = f"/admin/reports/answers.xlsx?class={offering.school_class_id}"  # A whole school's is refused.
    show("Export: answers.xlsx, one class", partial(fetch, client, workbook), None, long=True)
    corrections(show, offering, answer)


def corrections(show: Callable[..., None], offering: Offering, answer: Answer) -> None:
    """Rolled back, so that a kept school stays as it was and nothing is sent to Redis."""
    buckets, scores = cycle(["incorrect", "correct"]), cycle([{"correct": 0.5}, {}])
    item = offering.course.items.filter(step=answer.step)

    def rescore_class() -> None:
        item.update(scores=next(scores))
        evidence.rebuild(offering.course, offering.school_class)

    with transaction.atomic():
        show("Correction: one grade", lambda: overriding.decide(offering.teacher, answer, next(buckets)), CORRECTION)
        show("Correction: a bucket's score, for a class of 30", rescore_class, CORRECTION)
        transaction.set_rollback(True)
