"""Making, finding and revoking API tokens."""

import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from activities.models import ApiToken
from people import audit
from people.invitations.inviting import digest
from people.models import User

MOST_TOKENS = 20
NAME_LENGTH = 80


class CannotMake(Exception):
    pass


def revocable_by(user: User) -> QuerySet[ApiToken]:
    tokens = ApiToken.objects.select_related("teacher").order_by("-pk")
    return tokens if user.is_superuser else tokens.filter(teacher=user)


@transaction.atomic
def make(teacher: User, name: str, *, actor: User | None) -> str:
    """Gives the token itself, which cannot be had again."""
    name = " ".join(name.split())
    if not name or len(name) > NAME_LENGTH or not name.isprintable():
        raise CannotMake(_("Give the token a name of up to %d characters.") % NAME_LENGTH)
    if teacher.api_tokens.filter(name=name).exists():
        raise CannotMake(_("There is already a token with that name. Revoke it, or choose another name."))
    if teacher.api_tokens.count() >= MOST_TOKENS:
        raise CannotMake(_("A teacher can have %d tokens. Revoke one first.") % MOST_TOKENS)
    secret = f"oc-{secrets.token_hex(24)}"
    teacher.api_tokens.create(name=name, digest=digest(secret))
    audit.record(actor, gettext_noop("Made an API token"), subject=teacher, detail=name)
    return secret


@transaction.atomic
def revoke(token: ApiToken, *, actor: User | None) -> None:
    audit.record(actor, gettext_noop("Revoked an API token"), subject=token.teacher, detail=token.name)
    token.delete()


def find(secret: str) -> ApiToken | None:
    """A token works only while its owner is an active teacher."""
    token = ApiToken.objects.select_related("teacher").filter(digest=digest(secret)).first()
    return token if token and token.teacher.is_active and token.teacher.teaches else None
