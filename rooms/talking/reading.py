"""A room's messages outside the room: found by a search, downloaded, or copied to a fork."""

import json
import re
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.html import escape
from django.utils.translation import gettext as _

from people.models import User
from rooms.access import Refused, Seat, messages_seen_by, rooms_seen_by
from rooms.models import Message, Room
from rooms.posting import post, take_places
from rooms.talking.making import make

MOST_WORDS = 8
MOST_FORKED = 20_000


def _readable(user: User) -> QuerySet[Message]:
    written = messages_seen_by(user).filter(task__isnull=True, deleted=False).exclude(text="", answer=None)
    return written.select_related("author", "answer__author")


def speaker(message: Message) -> str:
    if author := message.answer.author if message.answer else message.author:
        return str(author)
    by_model = message.kind in (Message.Kind.REPLY, Message.Kind.FEEDBACK, Message.Kind.ASSESSMENT)
    return _("The model") if by_model else _("The activity")


def _has(word: str, *fields: str) -> Q:
    # SQLite's `icontains` ignores case only in English letters.
    lookup, value = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
    return Q(*[(f"{field}__{lookup}", value) for field in fields], _connector=Q.OR)


def search(user: User, query: str) -> tuple[QuerySet[Room], QuerySet[Message]]:
    """Rooms whose title, and messages whose text, has every word."""
    rooms, messages = rooms_seen_by(user), _readable(user)
    for word in query.split()[:MOST_WORDS]:
        rooms = rooms.filter(_has(word, "title", "assignment__activity__title"))
        messages = messages.filter(_has(word, "text", "answer__text"))
    return rooms, messages.select_related("room__assignment__activity").order_by("-pk")


def excerpt(text: str, query: str) -> tuple[str, str, str]:
    """What comes before the first word sought, the word, and what follows."""
    found = re.search(re.escape(query.split()[0]), text, re.IGNORECASE)
    start, end = found.span() if found else (0, 0)
    before, after = text[max(0, start - 60) : start], text[end : end + 140]
    return "…" * (start > 60) + before, text[start:end], after + "…" * (len(text) > end + 140)


def _rows(seat: Seat) -> list[dict[str, Any]]:
    return [
        {
            "number": message.seq,
            "kind": message.kind,
            "speaker": speaker(message),
            "time": timezone.localtime(message.created).isoformat(timespec="seconds"),
            "private": message.audience_id is not None,
            "text": message.words,
        }
        for message in _readable(seat.user).filter(room=seat.room).order_by("seq").iterator()
    ]


def as_json(seat: Seat) -> str:
    return json.dumps({"title": str(seat.room), "messages": _rows(seat)}, ensure_ascii=False, indent=2)


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#])", r"\\\1", " ".join(text.split()))


def as_markdown(seat: Seat) -> str:
    """Each message is quoted, so that none can pass for the heading of somebody else's."""
    parts = [f"# {_plain(str(seat.room))}"]
    for row in _rows(seat):
        parts.append(f"**{_plain(row['speaker'])}** · {row['time'][:16].replace('T', ' ')}")
        parts.append("\n".join(f"> {line}" for line in row["text"].splitlines()))
    return "\n\n".join(parts) + "\n"


@transaction.atomic
def fork(seat: Seat, **terms: Any) -> Room:
    """A new private room. Others may be invited to it, so even a teacher's has nobody else's work or private notes."""
    ours, chosen = seat.room.terms.school_class, terms.get("school_class")
    if ours and chosen and chosen != ours and not seat.room.public:
        raise Refused(_("What was said here is for this room's class, so its fork cannot go to another."))
    mine = Q(answer=None) | Q(answer__author=seat.user)
    found = _readable(seat.user).filter(mine, Q(audience=None) | Q(audience=seat.user), room=seat.room)
    if seat.room.messages.filter(answer__isnull=False).exclude(answer__author=seat.user).exists():
        found = found.exclude(kind=Message.Kind.FEEDBACK)  # It often repeats the answer.
    if found.count() > MOST_FORKED:
        raise Refused(_("This room is too long to fork. Download it instead."))
    room = make(seat.user, **terms)
    copies = [_copy(message) for message in found.order_by("seq")]
    post(room.pk, take_places(room.pk, len(copies)), copies)
    return room


def _copy(message: Message) -> Message:
    if answer := message.answer:
        html = f'<p class="said">{escape(answer.text)}</p>'
        return Message(
            kind=Message.Kind.CHAT, author=answer.author, text=answer.text, html=html, created=message.created
        )
    kept = ("kind", "author", "label", "text", "html", "audience_id", "created", "edited", "outcome")
    return Message(**{field: getattr(message, field) for field in kept})
