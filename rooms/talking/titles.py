"""A model names a room from what was said in it. A lost job is not repeated: the room keeps its title."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from activities.llm import endpoints, gateway, prompts, usage
from activities.llm.quirks import Request
from rooms import events
from rooms.access import Refused
from rooms.database import in_database
from rooms.models import Message, Room
from rooms.queues import TITLE

MESSAGES_READ = 12
CHARACTERS_EACH = 300
LONGEST = 80


def _shared(room: Room) -> QuerySet[Message]:
    """Everyone sees the title, so it comes only from what everyone can read."""
    shared = room.messages.filter(audience=None, hidden=False, deleted=False, task__isnull=True)
    return shared.exclude(text="").order_by("-seq")


def request(room: Room) -> None:
    """Ask for a new title. The caller has checked `seat.manages`."""
    if not room.for_talking:
        raise Refused(_("This room is named after its activity."))
    latest = _shared(room).first()
    if not latest:
        raise Refused(_("Write something first, so that there is something to name."))
    TITLE.ring_on_commit(latest.pk)


def write_first(message_id: int) -> None:
    _name(Room.objects.filter(messages=message_id, assignment=None, course=None, title=""))


def write(message_id: int) -> None:
    _name(Room.objects.filter(messages=message_id, assignment=None, course=None))


def _name(found: QuerySet[Room]) -> None:
    room = in_database(found.first)
    if not room:
        return
    said = in_database(lambda: list(_shared(room).values_list("text", flat=True)[:MESSAGES_READ]))
    if not said:
        return
    log = "\n".join(prompts.shorten(" ".join(text.split()), CHARACTERS_EACH) for text in reversed(said))
    try:
        asked = Request("title", prompts.messages("title", log=log), max_tokens=24)
        with usage.charged_to(room.school_class_id):
            reply = gateway.complete(endpoints.resolve(endpoints.DEFAULT), asked)
    except gateway.ModelUnavailable:
        return  # The gateway has logged why.
    # Somebody may have renamed it meanwhile, and their choice stands.
    unchanged = Room.objects.filter(pk=room.pk, title=room.title)
    if (title := tidy(reply.text)) and in_database(lambda: unchanged.update(title=title)):
        events.publish(room.pk, {"type": "update", "title": title})


def tidy(reply: str) -> str:
    line = reply.replace("\0", "").strip().partition("\n")[0].replace("**", "").strip("# ")
    return " ".join(line.removeprefix("Title:").split()).strip("\"'“”«»`. ")[:LONGEST]
