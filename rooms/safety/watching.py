"""Looking over what students write."""

from django.utils.translation import gettext as _

from activities.rendering import render
from people.models import SiteSettings
from rooms import posting
from rooms.models import Message
from rooms.safety import flags
from rooms.safety.concerns import concern_in


def help_text() -> str:
    return SiteSettings.load().help_text.strip() or _(
        "If you or someone else is being hurt, or you feel sad or unsafe, you are not alone. Please talk to a teacher "
        "or another adult you trust today. If anyone is in danger right now, call your emergency number. "
        "Your teacher will be shown what you wrote, but may not see it straight away."
    )


def look_over(message: Message) -> None:
    """Call this in the transaction that posts or edits a message, once it has been saved."""
    author = message.author
    if author is None or author.is_staff:
        return
    concern = concern_in(message.words)
    if concern and flags.raise_flag(message, concern):
        text = help_text()
        html = render(f"**{_('Other students cannot see this.')}**\n\n{text}")
        posting.say(message.room_id, Message(kind=Message.Kind.NOTICE, audience=author, text=text, html=html))
