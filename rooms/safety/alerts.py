"""The job that emails teachers about a flag. Email is not private, so it names nobody and quotes nothing."""

from datetime import timedelta

from django.core.mail import get_connection, send_mail
from django.utils.translation import gettext as _

from people import mail
from people.models import Role, User
from rooms.database import in_database
from rooms.models import Flag, Room

QUIET = timedelta(minutes=15)


def responsible_for(room: Room) -> list[User]:
    """Its class's teachers, or its own. Administrators, when there is nobody else."""
    terms = room.terms
    named = terms.school_class.teachers.all() if terms.school_class else User.objects.filter(pk__in=[terms.teacher_id])
    teachers = [teacher for teacher in named if teacher.is_active and teacher.teaches]
    return teachers or list(User.objects.filter(role=Role.ADMINISTRATOR, is_active=True))


def _addresses(flag_id: int) -> list[str]:
    flag = Flag.objects.filter(pk=flag_id).first()
    if not (flag and mail.is_set_up()):
        return []
    room = flag.message.room
    earlier = Flag.objects.filter(message__room=room, handled=None, pk__lt=flag.pk, created__gt=flag.created - QUIET)
    return [] if earlier.exists() else [teacher.email for teacher in responsible_for(room) if teacher.email]


def email_teachers(flag_id: int) -> None:
    for address in in_database(_addresses, flag_id):
        body = _("A message in one of your rooms has been flagged. Sign in to OpenCompletion and open Flags.")
        send_mail(_("A message needs your attention"), body, None, [address], connection=in_database(get_connection))
