"""The teacher's pages for flags, a room's students and one student's data."""

from functools import reduce
from operator import or_
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people.access import SignedIn, teachers_only
from people.models import User
from rooms.access import Refused, rooms_taught_by
from rooms.models import Flag, Message
from rooms.safety import erasing, exporting, flags, holdings, moderating

AROUND = 3  # Messages of context on each side.


@teachers_only
def flag_list(request: SignedIn) -> HttpResponse:
    handled = "handled" in request.GET
    found = flags.seen_by(request.user).filter(handled__isnull=not handled).order_by("-pk")
    room = ("message__room__assignment__activity", "message__room__assignment__school_class")
    related = found.select_related("reporter", "message__author", "message__room__school_class", *room)
    page = Paginator(related, 20).get_page(request.GET.get("page"))
    near = (Q(room=flag.message.room_id, seq__range=_span(flag)) for flag in page)
    context = list(
        Message.objects.filter(reduce(or_, near, Q(pk=0))).select_related("author", "answer").order_by("seq")
    )
    cards = [
        {
            "flag": flag,
            "concern": flags.CONCERNS[flag.concern],
            "around": [
                (message, message.words)
                for message in context
                if message.room_id == flag.message.room_id and abs(message.seq - flag.message.seq) <= AROUND
            ],
        }
        for flag in page
    ]
    return render(request, "safety/flags.html", {"page": page, "cards": cards, "handled": handled})


def _span(flag: Flag) -> tuple[int, int]:
    return flag.message.seq - AROUND, flag.message.seq + AROUND


@teachers_only
@require_POST
def flag(request: SignedIn, pk: int) -> HttpResponse:
    found = get_object_or_404(flags.seen_by(request.user), pk=pk)
    do = request.POST.get("do")
    try:
        if do in ("hide", "show"):
            moderating.set_hidden(request.user, found.message, do == "hide")
        elif do in ("handle", "reopen"):
            flags.set_handled(request.user, found, do == "handle")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("flags")


@teachers_only
def room_students(request: SignedIn, room_id: UUID) -> HttpResponse:
    room = get_object_or_404(rooms_taught_by(request.user), pk=room_id)
    students = moderating.students_in(room).order_by("user__name", "pk")
    if request.method != "POST":
        return render(request, "safety/students.html", {"room": room, "students": students})
    measure, _colon, user_id = request.POST.get("do", "").partition(":")
    if measure not in moderating.MEASURES or not user_id.isdecimal():
        raise Http404
    moderating.take_measure(request.user, get_object_or_404(students, user__pk=user_id), measure)
    return redirect("room-students", room.pk)


def _student(request: SignedIn, pk: int) -> User:
    student = get_object_or_404(User, pk=pk)
    if not holdings.may_reach(request.user, student):
        raise Http404
    return student


@teachers_only
def student_data(request: SignedIn, pk: int) -> HttpResponse:
    student = _student(request, pk)
    if request.method == "POST":
        if request.POST.get("name", "").casefold().split() == str(student).casefold().split():
            erasing.erase(request.user, student)
            messages.success(request, _("The student's data has been erased."))
            return redirect("classes")
        messages.error(request, _("That is not the student's name, so nothing was erased."))
    context = {
        "student": student,
        "counts": {holding.title: rows.count() for holding, rows in holdings.held(request.user, student)},
        "whole": holdings.reaches_all(request.user, student),
    }
    return render(request, "safety/student.html", context)


@teachers_only
@require_POST
def student_export(request: SignedIn, pk: int) -> HttpResponse:
    return JsonResponse(
        exporting.export(request.user, _student(request, pk)),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": f'attachment; filename="student-{pk}.json"'},
    )
