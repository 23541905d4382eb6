"""An activity's files, for those in a room that plays it."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from activities import attachments
from activities.media import sending
from activities.models import Version
from rooms.access import Seat


@require_safe
def file(request: HttpRequest, room_id: UUID, name: str) -> HttpResponseBase:
    room = Seat(request.user, room_id).room
    attachment = get_object_or_404(room.assignment.activity.attachments, name=name)
    if not attachments.shown_by(Version.objects.filter(pk__in=room.runs.values("version")), name):
        raise Http404
    return sending.respond(request, attachment)
