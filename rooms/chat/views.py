"""A chat's pictures, which are too large for the socket."""

from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from rooms.access import Refused, Seat
from rooms.chat import partners, pictures, saying
from rooms.models import ChatPicture


class PictureForm(forms.Form):
    key = forms.UUIDField()
    to = forms.CharField()
    picture = forms.FileField(allow_empty_file=True)


@require_POST
def send_picture(request: HttpRequest, room_id: UUID) -> HttpResponse:
    """Replies with the frame that the socket would."""
    seat = Seat(request.user, room_id)
    form = PictureForm(request.POST, request.FILES)
    key = request.POST.get("key", "")
    try:
        if not form.is_valid():
            raise Refused(_("Choose a picture, and a model to show it to."))
        sent = form.cleaned_data
        partners.choose(seat, sent["to"])  # Before the costly part.
        if sent["picture"].size > pictures.MOST_MEGABYTES * 2**20:
            raise Refused(_("That picture is too large. The most is %d MB.") % pictures.MOST_MEGABYTES)
        jpeg = pictures.as_jpeg(sent["picture"].read())
        saying.send(seat, sent["key"], request.POST.get("text", ""), sent["to"], jpeg)
    except Refused as refusal:
        return JsonResponse({"type": "refused", "reason": str(refusal), "key": key}, status=400)
    return JsonResponse({"type": "chatted", "key": key})


@require_safe
@cache_control(private=True, no_cache=True)
def picture(request: HttpRequest, room_id: UUID, seq: int) -> HttpResponse:
    seat = Seat(request.user, room_id)
    found = get_object_or_404(ChatPicture.objects.select_related("message"), message__room=room_id, message__seq=seq)
    message = found.message
    if not message.has_picture or not seat.sees(message.audience_id) or (message.hidden and not seat.teaches):
        raise Http404
    return HttpResponse(bytes(found.jpeg), content_type="image/jpeg")
