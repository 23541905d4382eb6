"""What test_backups.py does inside a site's own process."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from decimal import Decimal

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Group, Permission
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, models, transaction

from activities.models import Activity, Attachment
from opencompletion.backups import tables
from people.models import SiteSettings, User
from rooms.models import Answer, Message, Picture


def play():
    call_command("migrate", verbosity=0)
    head = User.objects.create(username="head", role="administrator", name='Zoë "\\N"\t\n🙂')
    call_command("demo_class", "--learners", "2")
    head.groups.create(name="Heads").permissions.set(Permission.objects.all()[:3])
    Group.objects.create(pk=500, name="Gone").delete()
    file = ContentFile(bytes(range(256)), "tidé.pdf")
    Attachment.objects.create(activity=Activity.objects.first(), name="tide.pdf", file=file, size=256)
    Picture.objects.create(room=Message.objects.first().room, png=bytes(range(256)))
    SiteSettings.objects.update_or_create(pk=1, defaults={"monthly_cap": Decimal("12.30")})
    Answer.objects.filter(pk=1).update(created=datetime(2026, 3, 1, 9, 0, 0, 123456, UTC), score=1 / 3)
    Message.objects.filter(pk=1).update(tutoring=models.Value(None, models.JSONField()))


def describe():
    """Everything in the site, as the ORM reads it."""
    found = {"key": settings.SECRET_KEY}
    for model in apps.get_models(include_auto_created=True):
        if model._meta.managed:
            rows = model._base_manager.values_list()
            found[model._meta.label] = sorted(json.dumps(row, sort_keys=True, default=_shown) for row in rows)
    found["JSON nulls"] = Message.objects.filter(tutoring=None).count()
    found["files"] = {str(path.name): path.read_bytes().hex() for path in settings.MEDIA_ROOT.rglob("*.*")}
    print(json.dumps(found))


def _shown(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def next_id():
    print(Group.objects.create(name="New").pk)


def add_later_work():
    Group.objects.create(name="Later")
    default_storage.save("later.txt", ContentFile(b"later"))


def back_up_during_writes(path):
    """Before each table is read, another connection commits a user and their group."""
    dump = tables.dump

    def write(name):
        with transaction.atomic():
            User.objects.create(username=name).groups.create(name=name)
        connection.close()

    def interrupted(model, *rest):
        with ThreadPoolExecutor() as other:
            other.submit(write, f"during-{model._meta.db_table}").result()
        return dump(model, *rest)

    tables.dump = interrupted
    call_command("backup", path)
    assert User.objects.filter(username__startswith="during-").count() > 50
