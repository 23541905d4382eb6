"""A flag needs a message in a room, so worrying words that have neither are given both."""

from django.db import transaction
from django.utils.translation import gettext as _

from activities.rendering import render
from people import keeper
from people.access import classes_attended_by
from people.models import User
from rooms import posting
from rooms.models import Flag, Message, Room
from rooms.safety import flags


@transaction.atomic
def flag(learner: User, words: str, concern: str) -> None:
    """For the teachers of their newest class, and administrators. The room has no members."""
    school_class = classes_attended_by(learner).filter(archived=False).order_by("pk").last()
    theirs = {"maker": learner, "teacher": keeper.account(), "school_class": school_class, "course": None}
    room = Room.objects.filter(**theirs).first()
    if room and Flag.objects.filter(message__room=room, text=words, handled=None).exists():
        return
    room = room or Room.objects.create(**theirs, title=_("Written while learning alone"), archived=True)
    posting.say(room.pk, message := Message(kind=Message.Kind.CHAT, author=learner, text=words, html=render(words)))
    flags.raise_flag(message, concern)
