"""Real commands on data directories of their own. In CI's PostgreSQL stage, `moved` is on PostgreSQL."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from opencompletion.backups import BackupError, archive, making, schema, upgrading
from opencompletion.launch import python_env


class Place:
    def __init__(self, folder, env=None):
        self.folder, self.data = folder, folder / "data"
        self.env = os.environ | python_env() | {"OPENCOMPLETION_DATA_DIR": str(self.data)} | (env or {})

    def run(self, *args, status=0):
        command = [sys.executable, "-m", "opencompletion", *map(str, args)]
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    def step(self, code):
        """Gives the lines printed."""
        code = f"from opencompletion.tests.backup_steps import *; {code}"
        return self.run("shell", "-v0", "-c", code).stdout.splitlines()

    def contents(self, first="pass"):
        return json.loads(self.step(f"{first}; describe()")[-1])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    place = Place(tmp_path_factory.mktemp("original"))
    place.held = place.contents("play()")
    (printed,) = place.run("backup").stdout.splitlines()
    (place.backup,) = (place.data / "backups").iterdir()
    assert printed == str(place.backup)
    return place


@pytest.fixture(scope="module")
def moved(original, tmp_path_factory, site_database):
    place = Place(tmp_path_factory.mktemp("moved"), site_database)
    place.run("restore", original.backup)
    place.held = place.contents()
    return place


def altered(source, target, changes):
    """A well-formed copy, with some members changed, added or (for None) left out."""
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if data is not None:
                new.writestr(name, data)
    return target


def member(path, name):
    with ZipFile(path) as members:
        return members.read(name)


def test_every_row_file_and_the_key_come_back(original, moved):
    assert all(original.held[name] for name in ("rooms.Answer", "mastery.Evidence", "files", "JSON nulls"))
    assert moved.held == original.held
    assert original.backup.stat().st_mode & 0o777 == (moved.data / "secret_key").stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_a_backup_during_writes_is_of_one_moment_and_replaces_a_site_on_sqlite(original, moved, tmp_path):
    before = json.loads(moved.step(f"describe(); back_up_during_writes({str(tmp_path / 'b.zip')!r})")[0])
    place = Place(tmp_path)
    shutil.copytree(original.data, place.data)
    place.step("add_later_work()")
    assert "--replace" in place.run("restore", "b.zip", status=1).stderr
    said = place.run("restore", "b.zip", "--replace").stderr
    contents, next_id = place.step("describe(); next_id()")
    assert json.loads(contents) == before and int(next_id) > 500
    (kept,) = place.data.glob("backups/before-restore-*")
    assert str(kept) in said and b"Later" in member(kept, "tables/auth_group.jsonl")
    assert member(kept, "files/later.txt") == b"later"


@pytest.mark.slow
def test_a_restore_that_fails_part_way_changes_nothing(original, moved, tmp_path):
    before = moved.contents()
    clash = {**json.loads(member(original.backup, archive.MANIFEST))}
    (attachment,) = clash["files"]
    clash["files"] = [attachment, "new.txt", "new.txt/inside.txt"]
    changes = {archive.FILES + name: "other" for name in clash["files"]} | {archive.KEY: "other"}
    bad = altered(original.backup, tmp_path / "bad.zip", changes | {archive.MANIFEST: json.dumps(clash)})
    said = moved.run("restore", bad, "--replace", status=1).stderr
    assert "Restoring files" in said and "Nothing was changed" in said
    assert moved.contents() == before


def test_a_running_site_is_refused(original, moved, site_database):
    with (moved.data / "serve.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "is running" in moved.run("restore", original.backup, "--replace", status=1).stderr
    if site_database:
        import psycopg

        with psycopg.connect(site_database["DATABASE_URL"]):
            assert "is running" in moved.run("restore", original.backup, "--replace", status=1).stderr


@pytest.mark.slow
def test_an_upgrade_backs_up_first_and_that_backup_restores_into_this_release(moved, tmp_path):
    old = Place(tmp_path)
    old.step(
        "call_command('migrate', verbosity=0); from opencompletion.tests import test_upgrade;"
        "test_upgrade.store_as_first_released();"
        "connection.cursor().execute('UPDATE rooms_answer SET text = %s', ['5\\0'])"
    )
    assert not (old.data / "backups").exists()
    (old.data / "backups").touch()
    assert "was not upgraded" in old.run("demo_class", "--remove", status=1).stderr
    (old.data / "backups").unlink()
    said = old.run("migrate").stderr
    (backup,) = (old.data / "backups").iterdir()
    assert str(backup) in said and b"mastery" not in member(backup, archive.MANIFEST)

    said = moved.run("restore", backup, "--replace").stderr
    restored, upgraded = moved.contents(), old.contents()
    assert len(restored["activities.MonthlyUsage"]) == 1  # A data migration made it.
    assert len(restored["auth.Permission"]) == len(upgraded["auth.Permission"])
    if "null character" in said:
        upgraded["rooms.Answer"] = [row.replace("\\u0000", "\\ufffd") for row in upgraded["rooms.Answer"]]
    for name in ("people.User", "rooms.Answer", "rooms.Run", "activities.MonthlyUsage", "key"):
        assert restored[name] == upgraded[name]


def test_upgrades_keep_the_last_few_stages_however_often_one_is_tried(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(making, "_fill", lambda members: None)
    monkeypatch.setattr(schema, "holds_rows", lambda: True)
    making.back_up(making.own_folder() / "mine.zip")
    for turn, stage in enumerate((1, 2, 3, 4, 4, 4)):
        monkeypatch.setattr(schema, "applied", lambda stage=stage: [None] * stage)
        upgrading.back_up()
        os.utime(next(tmp_path.glob(f"backups/before-upgrade-{stage}-*")), (turn, turn))
    kept = sorted(path.name[:16] for path in making.own_folder().iterdir())
    assert kept == ["before-upgrade-2", "before-upgrade-3", "before-upgrade-4", "mine.zip"]


def test_a_backup_that_fails_leaves_no_file_and_none_overwrites_other_work(tmp_path, monkeypatch):
    def full(members):
        raise OSError("No space left on device")

    monkeypatch.setattr(making, "_fill", full)
    with pytest.raises(CommandError, match="No space left"):
        call_command("backup", str(tmp_path))
    assert not list(tmp_path.iterdir())
    (tmp_path / "essay.txt").write_text("mine")
    with pytest.raises(CommandError, match="not a backup"):
        call_command("backup", str(tmp_path / "essay.txt"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({archive.MANIFEST: None}, "not an OpenCompletion backup"),
        ({archive.MANIFEST: "[]"}, "damaged"),
        ({archive.MANIFEST: '{"format": 2}'}, "newer release"),
        ({archive.KEY: ""}, "damaged"),
        ({"tables/rooms_answer.jsonl": None}, "damaged"),
        ({"files/../outside.txt": "x"}, "leaves its folder"),
        ({"files//outside.txt": "x"}, "leaves its folder"),
    ],
)
def test_a_wrong_archive_is_refused(original, tmp_path, changes, message):
    path = altered(original.backup, tmp_path / "bad.zip", changes)
    with pytest.raises(BackupError, match=message), archive.opened(path):
        pass


def test_a_cut_or_damaged_archive_is_refused(original, tmp_path):
    whole, path = original.backup.read_bytes(), tmp_path / "bad.zip"
    at = whole.index(b"tables/rooms_message.jsonl") + 200
    flipped = whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
    for data, message in [(b"", "cut short"), (whole[:-100], "cut short"), (flipped, "damaged")]:
        path.write_bytes(data)
        with pytest.raises(BackupError, match=message), archive.opened(path):
            pass


def test_a_newer_release_s_migration_is_refused():
    with pytest.raises(BackupError, match=r"newer release, with the migration rooms\.9999_later"):
        schema.tables_at([("rooms", "9999_later")], "It")
