"""Changes made elsewhere that may take a seat away."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from mastery.models import Offering
from people.models import SiteSettings
from rooms import events


@receiver(post_delete, sender=Session)
def _session_ended(instance: Session, **_rest: Any) -> None:
    # Django's `user_logged_out` comes before the session goes, so a quick socket would find it still there.
    if user_id := instance.get_decoded().get(SESSION_KEY):
        events.recheck(events.person(user_id))


@receiver(post_save, sender=Offering)
@receiver(post_save, sender=SiteSettings)
def _terms_changed(**_rest: Any) -> None:
    events.recheck(events.TALKING)
