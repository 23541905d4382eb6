"""What the media dialog asks of the server."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, Field

from activities import attachments
from activities.editor.exchange import Refused, body, editing
from activities.media import kinds, markup, sending
from activities.models import Activity, Attachment, Draft
from people.access import SignedIn


class Named(BaseModel):
    name: str = Field(pattern=r"^[^\x00]+$")


class Described(Named):
    alt: str = ""
    decorative: bool = False
    title: str = ""
    transcript: str = ""
    captions: str = Field("", pattern=r"^[^\x00]*$")
    silent: bool = False


def _listing(activity: Activity) -> dict[str, Any]:
    used = attachments.in_use(activity)
    source = Draft.objects.filter(activity=activity).values_list("source", flat=True).first() or ""
    return {
        "files": [
            {
                "name": each.name,
                "kind": kinds.format_of(each.name).kind,
                "size": filesizeformat(each.size),
                "used": each.name in used,
            }
            for each in activity.attachments.order_by("-pk")
        ],
        "missing": attachments.missing(activity, source),
        "limits": {suffix: kinds.LIMITS[format.kind] for suffix, format in kinds.FORMATS.items()},
    }


def _named(activity: Activity, name: str) -> Attachment:
    if found := activity.attachments.filter(name=name).first():
        return found
    raise Refused(_("%(name)s has been removed. Upload it again.") % {"name": name})


@require_safe
@editing
def file(request: SignedIn, activity: Activity, name: str) -> HttpResponseBase:
    return sending.respond(request, get_object_or_404(activity.attachments, name=name))


@editing
def listing(request: SignedIn, activity: Activity) -> HttpResponse:
    return JsonResponse(_listing(activity))


@require_POST
@editing
def upload(request: SignedIn, activity: Activity) -> HttpResponse:
    sent = request.FILES.get("file")
    if not sent or not sent.name:
        raise Refused(_("Choose a file."))
    try:
        added = attachments.add(activity, sent.name, sent, keep_name=sent.name in _listing(activity)["missing"])
    except attachments.BadAttachment as error:
        raise Refused(str(error)) from None
    return JsonResponse(_listing(activity) | {"name": added.name})


@require_POST
@editing
def remove(request: SignedIn, activity: Activity) -> HttpResponse:
    try:
        attachments.remove(_named(activity, body(request, Named).name))
    except attachments.BadAttachment as error:
        raise Refused(str(error)) from None
    return JsonResponse(_listing(activity))


@require_POST
@editing
def describe(request: SignedIn, activity: Activity) -> HttpResponse:
    return JsonResponse({"markup": _markup(activity, body(request, Described))})


def _markup(activity: Activity, sent: Described) -> str:
    name = _named(activity, sent.name).name
    match kinds.format_of(name).kind:
        case "picture":
            if not (sent.alt.strip() or sent.decorative):
                raise Refused(_("Describe the picture for students who cannot see it, or mark it as decorative."))
            return markup.picture(name, "" if sent.decorative else sent.alt)
        case "audio":
            return markup.audio(name, sent.transcript)
        case "video":
            if sent.silent:
                return markup.video(name, "")
            if not sent.captions or kinds.format_of(_named(activity, sent.captions).name).kind != "captions":
                raise Refused(_("Add captions for students who cannot hear the video, or say that it needs none."))
            return markup.video(name, sent.captions)
        case "document":
            return markup.document(name, sent.title.strip() or name.rpartition(".")[0])
    raise Refused(_("Captions go with a video. Choose the video first."))
