"""Slows the guessing of codes and passwords. The counts are rows, so every process shares them.

A browser is stopped long before its address is, and a stopped browser's tries are not counted.
So one student cannot use up the allowance of a class that shares an address.
"""

from collections.abc import Callable
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from people.models import Guess

Found = TypeVar("Found")

WINDOW = timedelta(minutes=5)
PER_BROWSER = 10
PER_ACCOUNT = 10
WITHOUT_COOKIES = 60
PER_ADDRESS = 1_000


class TooManyGuesses(Exception):
    """A view may show its message, or leave it to the middleware."""


def guess(request: HttpRequest, attempt: Callable[[], Found | None], account: str = "") -> Found | None:
    """What `attempt` finds. Finding nothing counts as a wrong guess; after too many it is not even tried."""
    address = _address(request)
    limits = {f"address {address}": PER_ADDRESS}
    if browser := request.COOKIES.get(settings.CSRF_COOKIE_NAME):
        limits[f"browser {browser}"] = PER_BROWSER
    else:
        limits[f"no cookies {address}"] = WITHOUT_COOKIES
    if account:
        # Counted beforehand: a password takes a while to check, and many could be sent at once.
        counted = count(limits | {f"account {account}": PER_ACCOUNT})
        if found := attempt():
            Guess.objects.filter(pk__in=counted).delete()
        return found
    _check(limits)
    if not (found := attempt()):
        count(limits)
    return found


@transaction.atomic
def count(limits: dict[str, int]) -> list[int]:
    """Use one of each allowance, or raise if any has run out."""
    Guess.objects.filter(expires__lte=timezone.now()).delete()
    _check(limits)
    rows = Guess.objects.bulk_create(Guess(key=_key(name), expires=timezone.now() + WINDOW) for name in limits)
    return [row.pk for row in rows]


def _address(request: HttpRequest) -> str:
    """One IPv6 device can choose any address in its network, so the network counts as one."""
    given = request.META.get("REMOTE_ADDR", "")
    if ":" not in given:
        return given
    address = IPv6Address(given)
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


def _key(name: str) -> str:
    return salted_hmac("guess", name, algorithm="sha256").hexdigest()


def _check(limits: dict[str, int]) -> None:
    most = {_key(name): limit for name, limit in limits.items()}
    used = Guess.objects.filter(key__in=most, expires__gt=timezone.now()).values_list("key").annotate(Count("pk"))
    if any(number >= most[key] for key, number in used):
        raise TooManyGuesses(_("Too many tries. Wait five minutes, then try again."))


class Middleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, TooManyGuesses):
            return None
        get_token(request)  # A newcomer gets a cookie, and with it an allowance of their own.
        response = render(request, "people/throttled.html", {"reason": exception}, status=429)
        response["Retry-After"] = WINDOW.seconds
        return response
