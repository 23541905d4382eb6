"""Sending a one-time code, with no hint of which addresses have an account."""

import logging
import threading

from django.core.mail import send_mail
from django.db import connections
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from people import throttle
from people.models import User
from people.signing_in import codes

logger = logging.getLogger(__name__)

MOST_EMAILS = 3


def send_code(request: HttpRequest, email: str) -> None:
    throttle.guess(request, lambda: None)  # Each request counts, whether or not the address is known.
    throttle.count({f"emails {email.lower()}": MOST_EMAILS})
    # Brothers and sisters may share an address.
    if users := list(User.objects.filter(email__iexact=email, is_active=True)):
        body = render_to_string("people/code_email.txt", {"codes": [(user, codes.for_email(user)) for user in users]})
        # Neither the mail server's delay nor its errors may show in the reply.
        threading.Thread(target=_send, args=(_("Your code for OpenCompletion"), body, users[0].email)).start()


def _send(subject: str, body: str, email: str) -> None:
    try:
        send_mail(subject, body, None, [email])
    except (OSError, ValueError) as error:  # smtplib raises the latter for a password that is not ASCII.
        logger.error("A sign-in code could not be emailed: %s", error)
    finally:
        connections.close_all()
