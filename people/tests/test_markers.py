from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from people.database import once
from people.models import Marker, User

BOTH = {"sample activities", "sample courses"}


def test_work_is_done_once_but_tried_again_if_it_failed(db):
    done = []
    with pytest.raises(ZeroDivisionError):
        once("work", lambda: 1 / 0)
    for _ in range(2):
        once("work", lambda: done.append(1))
    assert done == [1]


@pytest.mark.parametrize(
    ("role", "files", "marked"),
    [
        ("administrator", ["samples-loaded", "sample-courses-loaded"], BOTH),
        ("administrator", ["samples-loaded"], {"sample activities"}),  # from before there were courses
        ("administrator", [], BOTH),  # upgraded from another machine
        ("student", [], set()),  # a roster was imported, but the site never ran
        (None, ["samples-loaded", "sample-courses-loaded"], set()),  # an old folder with a new database
    ],
)
def test_an_upgrade_remembers_which_samples_were_loaded(db, settings, tmp_path, role, files, marked):
    settings.DATA_DIR = tmp_path
    for name in files:
        (tmp_path / name).touch()
    if role:
        User.objects.create(username="somebody", role=role)
    import_module("people.migrations.0005_markers").note_loaded_samples(apps, SimpleNamespace(connection=connection))
    assert set(Marker.objects.values_list("name", flat=True)) == marked
