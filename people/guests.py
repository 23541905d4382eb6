"""Signing in with nothing but a name."""

from datetime import timedelta

from django.contrib.auth import login
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

from people.models import User

DOUBLE_SEND = timedelta(seconds=10)


def sign_in_guest(request: HttpRequest, name: str) -> User:
    """Make a guest. The same form sent twice in a moment makes one, so that a report has no phantom."""
    this_form = request.POST.get("csrfmiddlewaretoken") or get_random_string(32)
    username = "guest-" + salted_hmac("guest", f"{this_form}:{name}", algorithm="sha256").hexdigest()[:16]
    details = {"name": name, "is_guest": True, "password": make_password(None)}
    guest, _new = User.objects.get_or_create(username=username, defaults=details)
    if guest.date_joined < timezone.now() - DOUBLE_SEND:
        guest = User.objects.create(username=f"guest-{get_random_string(16)}", **details)
    login(request, guest)
    return guest
