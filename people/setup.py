"""The one-time link that creates the first administrator."""

from django.urls import reverse
from django.utils.crypto import salted_hmac

from people.models import Role, User


def token() -> str:
    return salted_hmac("first administrator", "", algorithm="sha256").hexdigest()[:32]


def is_needed() -> bool:
    return not User.objects.filter(role=Role.ADMINISTRATOR).exists()


def first_admin_path() -> str | None:
    return reverse("setup", args=[token()]) if is_needed() else None
