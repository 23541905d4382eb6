"""Posting, editing and deleting a person's chat messages. They belong to no run, so nothing grades them."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from activities.rendering import render
from rooms import posting
from rooms.access import Refused, Seat
from rooms.chat import partners, replying
from rooms.models import ChatPicture, Message
from rooms.safety.limits import check_rate
from rooms.safety.watching import look_over

LONGEST_MESSAGE = 4_000
MOST_PICTURES_A_DAY = 50


@transaction.atomic
def send(seat: Seat, key: UUID, text: str, to: str = "", jpeg: bytes = b"", about: str = "") -> None:
    """Say something to the room, and to the model named by `to`. Sending the same key again changes nothing.

    With `about`, the model is given that in place of the chat, and other students see neither side.
    """
    posting.take_places(seat.room.pk, 0)
    if seat.room.messages.filter(author=seat.user, key=key).exists():
        return
    text = _allowed(seat, text)
    partner = partners.choose(seat, to) if to else None
    if jpeg and not (partner and partner.sees):
        raise Refused(_("A picture can only be sent to a model that can look at pictures."))
    if partner and replying.unfinished(seat).filter(replies_to__author=seat.user).exists():
        raise Refused(_("The model is still replying to you. Wait for it, or stop it."))
    if jpeg or (partner and partner.draws):
        _check_pictures(seat)
    tutored = bool(partner and partner.tutors)
    message = Message(
        kind=Message.Kind.CHAT,
        author=seat.user,
        key=key,
        text=text,
        html=render(text),
        label=partner.name if partner else "",
        has_picture=bool(jpeg),
        audience=seat.user if about or tutored else None,
        tutoring={} if tutored else None,
    )
    posting.say(seat.room.pk, message)
    if jpeg:
        ChatPicture.objects.create(message=message, jpeg=jpeg)
    if partner:
        task = {"do": "chat", "to": partner.value} | ({"about": about} if about else {})
        task |= {"language": get_language()} if tutored else {}
        reply = Message(kind=Message.Kind.REPLY, label=partner.name, replies_to=message, task=task)
        reply.audience, reply.tutoring = message.audience, message.tutoring
        posting.say(seat.room.pk, reply)
    look_over(message)


@transaction.atomic
def edit(seat: Seat, seq: int, text: str) -> None:
    message = _own(seat, seq)
    text = _allowed(seat, text)
    if text != message.text:
        posting.amend(message, text=text, html=render(text), edited=True)
        look_over(message)


@transaction.atomic
def delete(seat: Seat, seq: int) -> None:
    """Its place is kept, so that the numbers have no gap."""
    message = _own(seat, seq)
    if seat.room.archived:
        raise Refused(_("This room is archived."))
    for reply in replying.unfinished(seat).filter(replies_to=message):
        replying.cut_short(reply)
    ChatPicture.objects.filter(message=message).delete()
    posting.amend(message, text="", html="", has_picture=False, deleted=True)


def _own(seat: Seat, seq: int) -> Message:
    posting.take_places(seat.room.pk, 0)
    message = get_object_or_404(seat.room.messages, seq=seq, author=seat.user, deleted=False)
    if message.kind != Message.Kind.CHAT:
        raise Refused(_("Only chat messages can be changed. An answer stays as it was given."))
    if message.hidden:
        raise Refused(_("A teacher has hidden this message."))
    return message


def _allowed(seat: Seat, text: str) -> str:
    if reason := seat.why_no_chatting():
        raise Refused(reason)
    # Databases and prompts cannot hold NUL or half of a surrogate pair.
    text = text.replace("\0", "").encode(errors="replace").decode().strip()
    if not text:
        raise Refused(_("Type a message first."))
    if len(text) > LONGEST_MESSAGE:
        raise Refused(_("That message is too long. The most is %d characters.") % LONGEST_MESSAGE)
    check_rate(seat)
    return text


def _check_pictures(seat: Seat) -> None:
    today = ChatPicture.objects.filter(message__created__gt=timezone.now() - timedelta(days=1))
    used = today.filter(message__author=seat.user).count() + today.filter(message__replies_to__author=seat.user).count()
    if used >= MOST_PICTURES_A_DAY:
        raise Refused(_("That is enough pictures for today. The most is %d.") % MOST_PICTURES_A_DAY)
