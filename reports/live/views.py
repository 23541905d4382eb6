"""The dashboard, and the answers to one of its steps."""

from typing import Any
from uuid import UUID

from django.db.models import Count, F, Window
from django.db.models.functions import RowNumber
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from people.access import SignedIn, teachers_only
from reports.live import grid
from reports.live.pulse import pulse
from reports.live.students import STATES
from rooms.live.forms import LONGEST_MESSAGE
from rooms.live.leading import bucket_label
from rooms.live.projector import is_poll, stamp_of
from rooms.live.views import taught
from rooms.models import Answer, Assignment, Run

MOST_IN_A_BUCKET = 200


@teachers_only
def dashboard(request: SignedIn, code: str) -> HttpResponse:
    assignment = taught(request, code)
    asked = request.GET.get("page", "")[:3]
    shown = grid.current(assignment, max(1, int(asked)) if asked.isdecimal() else 1)
    if is_poll(request):
        same = request.GET["stamp"] == shown.stamp
        return HttpResponse(status=204) if same else HttpResponse(shown.body, content_type="application/json")
    context = {
        "assignment": assignment,
        "steps": grid.questions(assignment),
        "first": shown.body,
        "states": STATES,
        "marks": grid.MARKS,
        "longest": LONGEST_MESSAGE,
    }
    return render(request, "live/dashboard.html", context)


@teachers_only
def step(request: SignedIn, code: str, identity: UUID) -> HttpResponse:
    assignment = taught(request, code)
    stamp = stamp_of(pulse(assignment))
    if request.GET.get("stamp") == stamp:
        return HttpResponse(status=204)
    steps = grid.questions(assignment)
    place = next((place for place, step in enumerate(steps) if step.identity == identity), None)
    if place is None:
        raise Http404
    here = Run.objects.filter(room__assignment=assignment, at_step__identity=identity).count()
    html = render_to_string("live/buckets.html", _buckets(assignment, identity) | {"here": here})
    if is_poll(request):
        return JsonResponse({"stamp": stamp, "html": html})
    context = {
        "assignment": assignment,
        "step": steps[place],
        "previous": steps[place - 1] if place else None,
        "next": steps[place + 1] if place + 1 < len(steps) else None,
        "html": html,
        "stamp": stamp,
    }
    return render(request, "live/step.html", context)


def _buckets(assignment: Assignment, identity: UUID) -> dict[str, Any]:
    answers = Answer.objects.filter(run__room__assignment=assignment, step__identity=identity)
    buckets: dict[str, dict[str, Any]] = {
        bucket: {"label": bucket_label(bucket), "count": count, "answers": []}
        for bucket, count in answers.values_list("bucket").annotate(Count("pk")).order_by("bucket")
    }
    latest = answers.annotate(age=Window(RowNumber(), partition_by="bucket", order_by=F("pk").desc()))
    fields = ["pk", "bucket", "text", "author__name", "author__username", "run__room"]
    for pk, bucket, text, name, username, room in (
        latest.filter(age__lte=MOST_IN_A_BUCKET).order_by("pk").values_list(*fields)
    ):
        if bucket in buckets:  # It may have had its first answer since they were counted.
            buckets[bucket]["answers"].append({"pk": pk, "text": text, "name": name or username, "room": room})
    return {
        "buckets": list(buckets.values()),
        "total": sum(bucket["count"] for bucket in buckets.values()),
        "most": MOST_IN_A_BUCKET,
    }
