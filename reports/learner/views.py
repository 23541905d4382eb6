"""A course and a skill as one learner stands in them, for that learner or their teacher, and the certificate."""

from collections import Counter
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from mastery import rule
from mastery.models import Completion, Offering, Skill
from people.access import SignedIn, teachers_only
from people.models import Enrolment, User
from reports.learner import history, picture
from reports.learner.wording import places
from rooms.courses import guiding, practice
from rooms.courses.access import offerings_for, offerings_reported_to, offerings_taught_by
from rooms.courses.declaring import LEVELS

ANSWERS_A_PAGE, ACTIVITIES_A_PAGE, SKILLS_ON_A_CERTIFICATE = 30, 25, 12
ENROLLED = ~Q(status=Enrolment.Status.WAITING)


@never_cache
@login_required
def my_course(request: SignedIn, offering_id: int) -> HttpResponse:
    return _course(request, get_object_or_404(offerings_for(request.user), pk=offering_id), request.user)


@never_cache
@login_required
def my_skill(request: SignedIn, offering_id: int, skill_id: int) -> HttpResponse:
    return _skill(request, get_object_or_404(offerings_for(request.user), pk=offering_id), request.user, skill_id)


@teachers_only
def student_course(request: SignedIn, offering_id: int, student_id: int) -> HttpResponse:
    return _course(request, *_taught(request.user, offering_id, student_id))


@teachers_only
def student_skill(request: SignedIn, offering_id: int, student_id: int, skill_id: int) -> HttpResponse:
    return _skill(request, *_taught(request.user, offering_id, student_id), skill_id)


@never_cache
@login_required
def certificate(request: SignedIn, completion_id: int) -> HttpResponse:
    reported = offerings_reported_to(request.user).filter(course=OuterRef(OuterRef("course"))).values("school_class")
    theirs = Enrolment.objects.filter(ENROLLED, student=OuterRef("learner"), school_class__in=reported)
    earned_there = offerings_reported_to(request.user).filter(
        course=OuterRef("course"), school_class=OuterRef("school_class")
    )
    seen = Completion.objects.filter(Q(learner=request.user) | Exists(theirs) | Exists(earned_there))
    completion = get_object_or_404(seen.select_related("learner", "version"), pk=completion_id)
    mastered = Skill.objects.filter(
        course=completion.course_id,
        masteries__learner=completion.learner,
        masteries__mastered_at__lte=completion.completed,
    )
    titles = list(mastered.values_list("title", flat=True))
    context = {
        "completion": completion,
        "title": completion.version.outline["title"],
        "number": f"{completion.pk:06}",
        "skills": titles[:SKILLS_ON_A_CERTIFICATE],
        "more": len(titles[SKILLS_ON_A_CERTIFICATE:]),
        "time_zone": timezone.get_current_timezone_name(),
        "offering": offerings_for(request.user).filter(course=completion.course_id).first(),
    }
    return render(request, "learner/certificate.html", context)


def _taught(teacher: User, offering_id: int, student_id: int) -> tuple[Offering, User]:
    offering = get_object_or_404(offerings_taught_by(teacher), pk=offering_id)
    enrolled = Enrolment.objects.filter(ENROLLED, school_class=offering.school_class_id).select_related("student")
    return offering, get_object_or_404(enrolled, student=student_id).student


def _frame(request: SignedIn, offering: Offering, learner: User) -> dict[str, Any]:
    own = learner == request.user
    home = (
        reverse("my-course", args=[offering.pk]) if own else reverse("student-course", args=[offering.pk, learner.pk])
    )
    return {"offering": offering, "learner": learner, "own": own, "course_url": home, "places": places(own)}


def _course(request: SignedIn, offering: Offering, learner: User) -> HttpResponse:
    frame = _frame(request, offering, learner)
    course = guiding.map_of(offering, learner)
    step = guiding.next_step(course)
    counts = Counter(known.place for known in course.skills)
    critical = [known.mastered for known in course.skills if known.skill.critical]
    required = [task.passed for task in course.tasks if task.part.required]
    place = course.tasks.index(step.task) if step.task else 0
    context = {
        "map": course,
        "next": step,
        "picture": picture.draw(course, step.skill, frame["course_url"], frame["own"]),
        "legend": [(key, word, counts[key]) for key, word in frame["places"].items()],
        "critical": {"done": sum(critical), "all": len(critical)},
        "required": {"done": sum(required), "all": len(required)},
        "page": Paginator(course.tasks, ACTIVITIES_A_PAGE).get_page(
            request.GET.get("page", 1 + place // ACTIVITIES_A_PAGE)
        ),
    }
    return render(request, "learner/course.html", frame | context)


def _skill(request: SignedIn, offering: Offering, learner: User, skill_id: int) -> HttpResponse:
    frame = _frame(request, offering, learner)
    skills = guiding.skills_of(offering, learner)
    known = next((known for known in skills if known.skill.pk == skill_id), None)
    if known is None:
        raise Http404
    skill, declared = known.skill, known.mastery.declared
    entries = history.entries(learner, skill, declared)
    standing = entries[0].after if entries else rule.fold([], declared)
    page = Paginator(entries, ANSWERS_A_PAGE).get_page(request.GET.get("page"))
    needed = rule.streak_needed(skill.item_count)
    context = {
        "known": known,
        "skill": skill,
        "word": frame["places"][known.place],
        "standing": standing,
        "streak": [index < len(standing.streak) for index in range(needed)],
        "before": [(each, frame["places"][each.place]) for each in skills if each.skill.key in skill.prerequisites],
        "after": [(each, frame["places"][each.place]) for each in skills if skill.key in each.skill.prerequisites],
        "levels": LEVELS,
        "declared": LEVELS.get(declared),
        "no_probe": frame["own"] and practice.why_no_probe(learner, skill, standing),
        "page": page,
        "entries": history.with_words(list(page), learner, request.user),
        "waiting": history.waiting(learner, skill, request.user),
    }
    return render(request, "learner/skill.html", frame | context)
