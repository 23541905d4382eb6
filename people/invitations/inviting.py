import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from people import audit
from people.models import Role, StaffInvitation, User

LASTS = timedelta(days=7)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def waiting() -> QuerySet[StaffInvitation]:
    """An invitation lapses with its sender's authority."""
    return StaffInvitation.objects.filter(
        expires__gt=timezone.now(), invited_by__role=Role.ADMINISTRATOR, invited_by__is_active=True
    )


@transaction.atomic
def invite(administrator: User, name: str, role: str) -> str:
    """Gives the link's token, which cannot be recovered later."""
    token, now = secrets.token_urlsafe(24), timezone.now()
    StaffInvitation.objects.filter(expires__lte=now).delete()
    StaffInvitation.objects.create(
        digest=digest(token), name=name, role=role, invited_by=administrator, expires=now + LASTS
    )
    audit.record(administrator, gettext_noop("Made an invitation"), detail=role)
    return token


@transaction.atomic
def withdraw(administrator: User, invitation: StaffInvitation) -> None:
    invitation.delete()
    audit.record(administrator, gettext_noop("Withdrew an invitation"), detail=invitation.role)


@transaction.atomic
def accept(invitation: StaffInvitation, account: User) -> bool:
    """False if somebody else used it first."""
    if not waiting().filter(pk=invitation.pk).delete()[0]:
        return False
    account.role = invitation.role
    account.save()
    audit.record(invitation.invited_by, gettext_noop("Added by invitation"), subject=account, detail=invitation.role)
    return True
