"""What a model is told of a room: its open chat alone, with labels in place of names."""

from django.db.models import Q

from activities.llm.chatting import Line
from rooms.models import ChatPicture, Message

MOST_MESSAGES = 200
MOST_PICTURES = 3


def before(reply: Message) -> list[Line]:
    """Up to the message that asked for this reply. Empty if that has been withdrawn."""
    if reply.task and "about" in reply.task:
        return [Line("Person 1", reply.task["about"])]
    # A reply may quote what it replies to, so it is withdrawn along with that.
    replies = Q(kind=Message.Kind.REPLY, replies_to__hidden=False, replies_to__deleted=False)
    open_chat = Message.objects.filter(
        Q(kind=Message.Kind.CHAT) | replies, room=reply.room_id, seq__lt=reply.seq, audience=None, hidden=False
    ).exclude(text="")
    latest = list(open_chat.order_by("-seq")[:MOST_MESSAGES])
    if not latest or latest[0].pk != reply.replies_to_id:
        return []
    shown = [message.pk for message in latest if message.has_picture and message.author_id][:MOST_PICTURES]
    pictures = dict(ChatPicture.objects.filter(message__in=shown).values_list("message", "jpeg"))
    labels: dict[int | None, str] = {}
    lines = []
    for message in reversed(latest):
        by_person = message.kind == Message.Kind.CHAT
        speaker = labels.setdefault(message.author_id, f"Person {len(labels) + 1}") if by_person else ""
        lines.append(Line(speaker, message.text, bytes(pictures.get(message.pk, b""))))
    return lines
