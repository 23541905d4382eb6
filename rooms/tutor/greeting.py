"""Going to the tutor from a course's page, or a skill's."""

from django.db import transaction
from django.utils.translation import gettext as _

from activities.rendering import render
from mastery.models import Offering, Skill
from people.models import User
from rooms import posting
from rooms.access import Refused
from rooms.courses.room import room_for
from rooms.models import Message, Room
from rooms.tutor import access


@transaction.atomic
def greet(offering: Offering, learner: User, skill: Skill | None = None) -> Room:
    """The caller has checked that the course is set for them. Raises Refused."""
    room = room_for(offering, learner)
    posting.take_places(room.pk, 0)
    if reason := access.why_not(room, learner):
        raise Refused(reason)
    last = room.messages.filter(tutoring__isnull=False).order_by("seq").last()
    if last and (skill is None or (last.tutoring or {}).get("skill") == skill.pk):
        return room
    if skill:
        text = _("Let’s look at “%s”. What do you know about it already, or where do you get stuck?") % skill
    else:
        text = _("Ask me about anything in this course. I can also quiz you, or say what to do next.")
    notes = {"skill": skill.pk if skill else None}
    html = render(text, by_model=True)
    posting.say(room.pk, Message(kind=Message.Kind.REPLY, audience=learner, text=text, html=html, tutoring=notes))
    return room
