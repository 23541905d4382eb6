"""Email goes through the server named in the environment, or else the one on the settings page."""

import smtplib
import ssl
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection, send_mail
from django.core.mail.backends.smtp import EmailBackend
from django.utils.translation import gettext as _

from people import configuration


def set_by_environment() -> bool:
    return bool(settings.EMAIL_HOST or settings.OTHER_EMAIL_BACKEND)


def is_set_up() -> bool:
    return set_by_environment() or bool(configuration.current().email_host)


class Backend(EmailBackend):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.sender = settings.DEFAULT_FROM_EMAIL
        if not set_by_environment():
            stored = configuration.current()
            self.host, self.port, self.sender = stored.email_host, stored.email_port, stored.email_from
            self.username, self.password = stored.email_user, stored.email_password
            self.use_tls = stored.email_security == stored.Security.STARTTLS
            self.use_ssl = stored.email_security == stored.Security.TLS

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            if message.from_email == settings.DEFAULT_FROM_EMAIL:
                message.from_email = self.sender
        return super().send_messages(email_messages)


def fault(recipient: str = "") -> str | None:
    """Sign in to the server, and send a test message if there is a recipient. Gives what went wrong, or None."""
    try:
        with get_connection() as server:
            if recipient:
                subject, body = _("A test from OpenCompletion"), _("Your site can send email.")
                send_mail(subject, body, None, [recipient], connection=server)
    except (OSError, ValueError) as error:
        return f"{_advice(error)} ({error})"
    return None


def _advice(error: Exception) -> str:
    match error:
        case smtplib.SMTPAuthenticationError() | UnicodeEncodeError():
            return _("The mail server refused the username or password. It may need an app password.")
        case smtplib.SMTPSenderRefused():
            return _("The mail server will not send from that address.")
        case smtplib.SMTPRecipientsRefused():
            return _("The mail server will not send to that address.")
        case ssl.SSLError() | smtplib.SMTPNotSupportedError() | smtplib.SMTPServerDisconnected():
            return _("The connection to the mail server failed. Check that the encryption suits the port.")
        case smtplib.SMTPException():
            return _("The mail server refused the message.")
    return _("The mail server could not be reached. Check its name and port.")
