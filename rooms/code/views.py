"""A program's files, for those who may see its run."""

from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from activities.media import sending
from rooms.access import Seat
from rooms.code import artifacts, sniffing
from rooms.models import Artifact


@require_safe
def artifact(request: HttpRequest, room_id: UUID, artifact_id: int) -> HttpResponseBase:
    runs = Seat(request.user, room_id).code_runs().filter(files_kept__gt=0)
    found = get_object_or_404(Artifact, pk=artifact_id, code_run__in=runs, created__gte=artifacts.oldest_kept())
    download = "download" in request.GET or found.content_type == sniffing.OTHER
    response = sending.respond(request, found, sniffing.OTHER if download else found.content_type)
    response["Content-Disposition"] = str(content_disposition_header(download, found.name))
    response["Content-Security-Policy"] += "; sandbox"
    return response
