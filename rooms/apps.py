from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db import transaction
from django.db.models.signals import post_delete

from mastery.signals import course_changed
from people.signals import access_changed, merged, merging
from rooms import events


def _recheck(user_id: int, **_rest: Any) -> None:
    events.recheck(events.person(user_id))


def _settle_clashes(**details: Any) -> None:
    from rooms.merging import settle_clashes  # Late, since it brings in most of the app and every command would wait.

    settle_clashes(**details)


def _count_merged_work(student: Any, **_rest: Any) -> None:
    from rooms.courses.moving import after_merging

    after_merging(student)


def _follow_course(course: Any, **_rest: Any) -> None:
    from rooms.courses.offering import follow

    follow(course)


def _delete_file(instance: Any, **_rest: Any) -> None:
    transaction.on_commit(lambda: instance.file.delete(save=False), robust=True)


class RoomsConfig(AppConfig):
    name = "rooms"

    def ready(self) -> None:
        merging.connect(_settle_clashes)
        merged.connect(_count_merged_work)
        course_changed.connect(_follow_course)
        access_changed.connect(_recheck)
        post_delete.connect(_delete_file, "rooms.Artifact")
        import_module("rooms.talking.closing")
