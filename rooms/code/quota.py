"""How much one person may run. Stored runs are counted, so it holds across rooms, the API and restarts."""

import math
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import User
from rooms.access import Refused
from rooms.models import CodeRun

MOST_AT_ONCE = 3
MOST_A_MINUTE = 30
MOST_A_DAY = 1000


class OverQuota(Refused):
    def __init__(self, reason: str, code: str, wait_seconds: int) -> None:
        super().__init__(reason)
        self.code, self.wait_seconds = code, wait_seconds


def check(user: User) -> None:
    """In the transaction that adds the run. The lock keeps two requests from taking the last place."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    theirs, now = CodeRun.objects.filter(author=user), timezone.now()
    for most, span, reason in (
        (MOST_A_DAY, timedelta(days=1), _("That is enough programs for today. The most is %d.")),
        (MOST_A_MINUTE, timedelta(minutes=1), _("You can run %d programs a minute. Wait a little, then try again.")),
    ):
        recent = theirs.filter(created__gt=now - span).order_by("-created").values_list("created", flat=True)
        for oldest in recent[most - 1 : most]:
            raise OverQuota(reason % most, "rate_limit_exceeded", math.ceil((oldest + span - now).total_seconds()))
    if theirs.filter(status__in=CodeRun.UNFINISHED).count() >= MOST_AT_ONCE:
        reason = _("You have %d programs running. Wait for one, or cancel it.") % MOST_AT_ONCE
        raise OverQuota(reason, "concurrency_limit_reached", 2)
