"""A teacher's pages for assigning an activity and following each student."""

from collections import Counter, defaultdict
from uuid import UUID

import segno
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from activities.access import visible_to
from people.access import SignedIn, teachers_only
from people.links import reachable
from people.models import User
from rooms import allowances, assigning
from rooms.access import Refused, assignments_taught_by
from rooms.assignment_forms import AssignmentForm, ExtensionForm
from rooms.models import Assignment
from rooms.results.rows import Row, rows_of
from rooms.results.rule import COMPLETED

STUDENTS_A_PAGE = 100


def _taught(request: SignedIn, code: str) -> Assignment:
    return get_object_or_404(assignments_taught_by(request.user).select_related("activity", "school_class"), code=code)


@teachers_only
@require_POST
def open_link(request: SignedIn, slug: str) -> HttpResponse:
    found = get_object_or_404(visible_to(request.user), slug=slug)
    mode = request.POST.get("mode", "")
    if mode not in Assignment.Mode.values:
        return HttpResponseBadRequest()
    try:
        return redirect("assignment", assigning.assign(found, request.user, mode).code)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(found)


@teachers_only
def terms(request: SignedIn, code: str | None = None) -> HttpResponse:
    found = _taught(request, code) if code else None
    asked = {"school_class": request.GET.get("class"), "activity": not found and request.GET.get("activity")}
    posted = request.POST if request.method == "POST" else None
    initial = {name: value for name, value in asked.items() if value and not (found and posted)}
    form = AssignmentForm(request.user, found, posted, initial)
    if form.is_valid():
        try:
            if found:
                assigning.change(found, request.user, **form.cleaned_data)
            else:
                found = assigning.assign(teacher=request.user, **form.cleaned_data)
            return redirect("assignment", found.code)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {"form": form, "assignment": found, "time_zone": timezone.get_current_timezone_name()}
    return render(request, "rooms/assignment/form.html", context)


@teachers_only
def assignment(request: SignedIn, code: str) -> HttpResponse:
    found = _taught(request, code)
    if request.method == "POST":
        assigning.change(found, request.user, closed=bool(request.POST.get("closed")))
        return redirect("assignment", code)
    rows = rows_of([found])
    link = reachable(request, found.get_absolute_url())
    context = {
        "assignment": found,
        "link": link,
        "qr": segno.make(link, micro=False).svg_inline(omitsize=True, light="#fff", border=2),
        "local_only": any(f"//{host}" in link for host in ("127.0.0.1", "localhost", "[::1]")),
        "page": Paginator(rows, STUDENTS_A_PAGE).get_page(request.GET.get("page")),
        "finished": sum(row.result.status == COMPLETED for row in rows),
        "attendance": Counter(row.attendance for row in rows),
        "groups": _groups(found, rows) if found.group_size else [],
    }
    return render(request, "rooms/assignment.html", context)


def _groups(found: Assignment, rows: list[Row]) -> list[tuple[UUID, list[Row]]]:
    members = defaultdict(list)
    for row in rows:
        members[row.room_id].append(row)
    return [(room, members[room]) for room in found.rooms.order_by("created").values_list("pk", flat=True)]


@teachers_only
def student(request: SignedIn, code: str, student_id: int) -> HttpResponse:
    found = _taught(request, code)
    person = get_object_or_404(User, pk=student_id)
    rows = rows_of([found], person)
    if not rows:
        raise Http404
    form = ExtensionForm(request.POST if "extend" in request.POST else None, initial={"due": rows[0].terms.due})
    if request.method == "POST" and not form.errors:
        try:
            messages.success(request, _allow(request, found, person, form) % {"name": person})
            return redirect("assignment", code)
        except Refused as refusal:
            messages.error(request, str(refusal))
    context = {"assignment": found, "row": rows[0], "form": form, "time_zone": timezone.get_current_timezone_name()}
    return render(request, "rooms/assignment/student.html", context)


def _allow(request: SignedIn, found: Assignment, person: User, form: ExtensionForm) -> str:
    if "extend" in request.POST:
        due = form.cleaned_data["due"] if request.POST["extend"] else None
        allowances.extend(found, person, due, request.user)
        return _("%(name)s has more time.") if due else _("%(name)s has the same due date as everyone.")
    if "excuse" in request.POST:
        allowances.excuse(found, person, excused := bool(request.POST["excuse"]), request.user)
        return _("%(name)s is excused.") if excused else _("%(name)s is no longer excused.")
    if "reset" in request.POST:
        allowances.reset(found, person, request.user)
        return _("%(name)s is reset: their runs so far no longer count.")
    raise Refused(_("Choose whether to extend, excuse or reset."))
