"""Machines with different keys would each sign out whoever the others had signed in, and guests for good."""

from django.conf import settings
from django.db import connection
from django.utils.crypto import salted_hmac

from people.models import Marker


def fault(record: bool = True) -> str | None:
    """The first web process records a fingerprint of its key in the database, and the rest must match it."""
    if connection.vendor == "sqlite":  # It lives beside its key.
        return None
    ours = salted_hmac("fingerprint", "", algorithm="sha256").hexdigest()[:12]
    if record:
        note = Marker.objects.update_or_create if ours == settings.NEW_KEY else Marker.objects.get_or_create
        note(name="secret key", defaults={"value": ours})
    if not Marker.objects.filter(name="secret key").exclude(value=ours).exists():
        return None
    return (
        "This machine's secret key is not the one that the site uses, so it would sign people out. Set SECRET_KEY to "
        "the first machine's, which is in the file secret_key in its data directory unless it was set there too. "
        f"To change the key and sign everyone out, start once with OPENCOMPLETION_NEW_KEY={ours}."
    )
