"""What a scenario does inside the site's own process, through `Stage.backstage`."""

from itertools import cycle, islice

from activities.rendering import render
from rooms import posting
from rooms.models import Answer, Message, Room


def graded_steps() -> dict[str, str]:
    """The step that each graded answer was graded against, by its key."""
    return {str(key): step for key, step in Answer.objects.exclude(grades=None).values_list("key", "step__key")}


def fill_room(total: int) -> int:
    """Bring the only room up to `total` messages of chat and Markdown. Gives the newest one's number."""
    room = Room.objects.get()
    run, student = room.runs.get(), room.memberships.get().user
    chat = "Why does that follow? I thought that it was the other way round."
    reply = "Look at the **premises** again:\n\n1. If $p$, then $q$.\n2. Not $q$.\n\nSo `p` cannot hold."
    kinds: list[dict[str, object]] = [
        {"kind": Message.Kind.CHAT, "author": student, "text": chat, "html": render(chat)},
        {"kind": Message.Kind.REPLY, "text": reply, "html": render(reply, by_model=True)},
    ]
    messages = [Message(**fields) for fields in islice(cycle(kinds), total - room.last_seq)]
    posting.post(room.pk, posting.take_places(room.pk, len(messages)), messages, run)
    return messages[-1].seq
