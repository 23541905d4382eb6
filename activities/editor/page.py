"""Opening, saving and publishing the draft."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from pydantic import BaseModel

from activities import drafts, format, publishing
from activities.editor.differences import combine, compare
from activities.editor.exchange import Refused, body, describe, editing
from activities.format.decoding import check_size
from activities.models import Activity
from people.access import SignedIn


class Save(BaseModel):
    revision: int
    source: str


class Clash(BaseModel):
    base: str
    mine: str
    theirs: str


class Publish(BaseModel):
    revision: int
    over_newer: bool = False


def _check_sizes(*texts: str) -> None:
    try:
        check_size(max(len(text.encode()) for text in texts))
    except format.UnreadableFile as error:
        raise Refused(str(error)) from None


@editing
def page(request: SignedIn, activity: Activity) -> HttpResponse:
    return render(request, "editor/page.html", {"activity": activity, "draft": describe(drafts.of(activity))})


@require_POST
@editing
def save(request: SignedIn, activity: Activity) -> HttpResponse:
    sent = body(request, Save)
    _check_sizes(sent.source)
    draft = drafts.save(drafts.at(activity, sent.revision), sent.source.replace("\0", ""), request.user)
    return JsonResponse({"draft": describe(draft)})


@require_POST
@editing
def conflict(request: SignedIn, activity: Activity) -> HttpResponse:
    """What each of two people changed, and the text with both changes if they fit together."""
    sent = body(request, Clash)
    _check_sizes(sent.base, sent.mine, sent.theirs)
    shown = {
        side: render_to_string("editor/differences.html", {"differences": compare(sent.base, text)})
        for side, text in (("mine", sent.mine), ("theirs", sent.theirs))
    }
    return JsonResponse({**shown, "combined": combine(sent.base, sent.mine, sent.theirs)})


@require_POST
@editing
def publish(request: SignedIn, activity: Activity) -> HttpResponse:
    sent = body(request, Publish)
    draft = drafts.at(activity, sent.revision)
    try:
        if drafts.has_changes(draft):
            drafts.publish(draft, request.user, over_newer=sent.over_newer)
    except publishing.InvalidActivity:
        raise Refused(_("The draft is saved, but it has errors to fix before it can be published.")) from None
    except drafts.PublishedMeanwhile:
        return JsonResponse({"confirm": _("A newer version was published after this draft began. Replace it?")})
    return JsonResponse({"draft": describe(draft)})
