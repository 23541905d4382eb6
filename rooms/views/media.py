"""An activity's files, for those in a room that plays it."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from activities import attachments
from activities.media import sending
from activities.models import Attachment, Version
from rooms.access import Seat


@require_safe
def file(request: HttpRequest, room_id: UUID, name: str) -> HttpResponseBase:
    room = Seat(request.user, room_id).room
    played = Version.objects.filter(pk__in=room.runs.values("version"))
    # A room for talking may have played several activities.
    for attachment in Attachment.objects.filter(activity__in=played.values("activity"), name=name):
        if attachments.shown_by(played.filter(activity=attachment.activity_id), name):
            return sending.respond(request, attachment)
    raise Http404
