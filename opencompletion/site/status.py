"""The status page, which must still open when Redis, the workers or a model is down."""

from typing import Any

from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from redis import RedisError

from opencompletion.site import latency, parts
from people.access import SignedIn, administrators_only
from rooms import queues
from rooms.models import Answer, Message

LONG_WAIT_SECONDS = 60
QUEUES = {
    "turns": _("Grading"),
    "text": _("Feedback and translation"),
    "chat": _("Chat and the tutor"),
    "code": _("Programs"),
    "bulk": _("Drafting and regrading"),
}


@administrators_only
def status_page(request: SignedIn) -> HttpResponse:
    calls, redis, waiting = latency.latest_calls(), parts.redis(), _waiting_answers()
    redis_is_up = redis.state == "good"
    shown = [parts.database(), redis, parts.workers(redis_is_up), *parts.models(calls), parts.disk(), parts.backup()]
    page = {
        "parts": shown,
        "troubled": [part.name for part in shown if part.state == "bad"],
        "waiting": waiting,
        # A job that is in line at a model has begun, so no queue counts it.
        "unwritten": Message.objects.filter(task__isnull=False).count(),
        "jobs": _jobs() if redis_is_up else None,
        "periods": [
            (_("Models in the last hour"), latency.period(calls, latency.HOUR)),
            (_("Models in the last day"), latency.period(calls, latency.DAY)),
        ],
    }
    return render(request, "site/status.html", page)


def _waiting_answers() -> dict[str, Any]:
    found = Answer.objects.filter(status=Answer.Status.WAITING).aggregate(count=Count("pk"), oldest=Min("created"))
    seconds = int((timezone.now() - found["oldest"]).total_seconds()) if found["count"] else 0
    return found | {"seconds": seconds, "long": seconds >= LONG_WAIT_SECONDS}


def _jobs() -> dict[str, Any] | None:
    try:
        depths = [(QUEUES.get(name, name), depth) for name, depth in queues.depths().items()]
        return {"depths": depths, "failures": queues.failures()}
    except RedisError:
        return None
