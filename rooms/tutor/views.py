"""The learner's way to the tutor, and a teacher's switch and reading of its conversations."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from mastery.models import Offering
from people import audit
from people.access import SignedIn, teachers_only
from rooms import events
from rooms.access import Refused
from rooms.courses.access import offerings_for, offerings_taught_by
from rooms.models import Message, Room
from rooms.tutor.greeting import greet

PAGE = 50


@require_POST
@login_required
def ask(request: SignedIn, offering_id: int, skill_id: int | None = None) -> HttpResponse:
    offering = get_object_or_404(offerings_for(request.user), pk=offering_id)
    skill = None if skill_id is None else get_object_or_404(offering.course.skills, pk=skill_id, archived=False)
    try:
        return redirect(greet(offering, request.user, skill).get_absolute_url() + "#tutor")
    except Refused as refusal:
        messages.warning(request, str(refusal))
        return redirect("my-course", offering.pk)


@teachers_only
def conversations(request: SignedIn, offering_id: int) -> HttpResponse:
    offering = get_object_or_404(offerings_taught_by(request.user), pk=offering_id)
    if request.POST.get("tutor") in ("on", "off"):
        _switch(request, offering, request.POST["tutor"] == "on")
        return redirect("offering-tutor", offering.pk)
    asked = Q(messages__tutoring__isnull=False, messages__kind=Message.Kind.CHAT)
    rooms = _rooms(offering).filter(asked, maker__isnull=False)
    rooms = rooms.annotate(asked=Count("messages"), latest=Max("messages__created")).select_related("maker")
    page = Paginator(rooms.order_by("-latest"), PAGE).get_page(request.GET.get("page"))
    return render(request, "tutor/conversations.html", {"offering": offering, "page": page})


def _rooms(offering: Offering) -> QuerySet[Room]:
    return Room.objects.filter(course=offering.course_id, school_class=offering.school_class_id)


@transaction.atomic
def _switch(request: SignedIn, offering: Offering, on: bool) -> None:
    offering.tutor = on
    offering.save(update_fields=["tutor"])
    action = gettext_noop("Turned the tutor on") if on else gettext_noop("Turned the tutor off")
    audit.record(request.user, action, class_id=offering.school_class_id, detail=offering.course.title)
    for room in _rooms(offering).values_list("pk", flat=True):
        events.recheck(events.group(room))
    messages.success(request, _("The tutor is on for this class.") if on else _("The tutor is off for this class."))
