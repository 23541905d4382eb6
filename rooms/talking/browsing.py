"""The pages that find, make and copy rooms."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, pgettext
from django.views.decorators.cache import never_cache

from people import audit
from people.access import SignedIn
from people.models import SiteSettings
from rooms.access import Refused, Seat, may_make_rooms, memberships_of, public_rooms, rooms_taught_by
from rooms.models import Message, Room
from rooms.talking import making, members, presence, reading
from rooms.talking.forms import NewRoomForm

PAGE = 24
FORMATS = {"md": ("text/markdown", reading.as_markdown), "json": ("application/json", reading.as_json)}


def _cards(rooms: QuerySet[Room]) -> QuerySet[Room]:
    latest = Message.objects.filter(room=OuterRef("pk")).order_by("-seq").values("created")[:1]
    here = presence.here().filter(room=OuterRef("pk")).values("room").annotate(count=Count("pk")).values("count")
    rooms = rooms.select_related("assignment__activity", "school_class")
    return rooms.annotate(active=Coalesce(Subquery(latest), "created"), here=Subquery(here)).order_by("-active", "pk")


@never_cache
@login_required
def rooms(request: SignedIn) -> HttpResponse:
    user, number = request.user, request.GET.get("page")
    query = request.GET.get("q", "").replace("\0", "")[:200].strip()
    if query:
        titled, said = reading.search(user, query)
        page = Paginator(said, PAGE).get_page(number)
        hits = [(hit, reading.speaker(hit), reading.excerpt(hit.words, query)) for hit in page]
        found = _cards(titled)[: PAGE if page.number == 1 else 0]
        return render(request, "talking/search.html", {"query": query, "rooms": found, "hits": hits, "page": page})
    mine = Room.objects.filter(pk__in=memberships_of(user).values("room"), course=None)
    taught = rooms_taught_by(user).filter(assignment=None, course=None)
    shelves = {"mine": (_("Yours"), mine.filter(archived=False))}
    if user.teaches:
        shelves["taught"] = (_("You look after"), taught.filter(archived=False))
    if SiteSettings.load().public_rooms:
        shelves["public"] = (pgettext("shelf", "Public"), public_rooms(user).filter(archived=False))
    shelves["archived"] = (pgettext("shelf", "Archived"), (mine | taught).filter(archived=True))
    shown = request.GET.get("show", "") if request.GET.get("show") in shelves else "mine"
    context = {
        "shelves": [(key, label) for key, (label, _rooms) in shelves.items()],
        "shown": shown,
        "page": Paginator(_cards(shelves[shown][1]), PAGE).get_page(number),
        "invitations": members.invitations_for(user).select_related("maker").order_by("-created"),
        "may_make": may_make_rooms(user),
    }
    return render(request, "talking/rooms.html", context)


@never_cache
@login_required
def new(request: SignedIn, room_id: UUID | None = None) -> HttpResponse:
    """An empty room, or a fork of the one given."""
    source = Seat(request.user, room_id) if room_id else None
    if not may_make_rooms(request.user) or (source and source.room.course_id):
        raise Http404
    initial = source and {"title": str(source.room)[:120], "school_class": source.room.terms.school_class_id}
    form = NewRoomForm(
        request.user, request.POST if request.method == "POST" else None, fork=bool(source), initial=initial
    )
    if form.is_valid():
        try:
            terms = form.cleaned_data
            return redirect(reading.fork(source, **terms) if source else making.make(request.user, **terms))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "talking/new.html", {"form": form, "source": source and source.room})


@never_cache
def download(request: HttpRequest, room_id: UUID, extension: str) -> HttpResponse:
    seat = Seat(request.user, room_id)
    if extension not in FORMATS:
        raise Http404
    if seat.teaches:
        class_id = seat.room.terms.school_class_id
        audit.record(seat.user, gettext_noop("Downloaded a room"), class_id=class_id, detail=str(room_id))
    media_type, write = FORMATS[extension]
    name = f"{slugify(str(seat.room), allow_unicode=True) or 'room'}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(write(seat), content_type=f"{media_type}; charset=utf-8", headers=headers)
