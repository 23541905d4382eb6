"""What people see in Chromium while the database is down or the disk is full, and afterwards."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect

from bench.rooms.faults import read_database
from opencompletion.launch import launched
from opencompletion.tests.stack import answer, join, link_to

VOLCANOES = settings.BASE_DIR / "rooms/tests/volcanoes.yaml"
CANNOT_SAVE = "The server cannot save just now"
LONG = 60_000
pytestmark = pytest.mark.slow


@pytest.fixture
def postgres():
    """A server of this test's own, on a socket. Gives its URL, and a way to take it down for a while."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("PostgreSQL's initdb is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *args):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, stdout=subprocess.DEVNULL, check=True)

        def start():
            run("pg_ctl", "start", "-l", "log", "-o", f"-c listen_addresses= -k {folder}")

        @contextmanager
        def down():
            run("pg_ctl", "stop", "-m", "immediate")
            try:
                yield
            finally:
                start()

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "school", "-A", "trust", "-E", "UTF8", "--no-sync")
        start()
        yield f"postgres://school@/postgres?host={folder}", down
        run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder]
        if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("mounting a tmpfs needs root, on Linux")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full(disk):
    with closing(sqlite3.connect(disk / "db.sqlite3", timeout=30)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Otherwise SQLite has room of its own for a while.
    with (disk / "filler").open("wb", buffering=0) as filler, suppress(OSError):
        while True:
            filler.write(bytes(2**20))
    yield
    (disk / "filler").unlink()


@contextmanager
def play_through(outage, site, model, new_page, words):
    """One student is in mid-turn when the outage begins, one answers during it, and one tries to join."""
    link = link_to(site, VOLCANOES)
    early, late = join(new_page, link, "Ada"), join(new_page, link, "Ben")
    newcomer = new_page(link)
    newcomer.get_by_label("Your name").fill("Cy")
    calls = len(model.calls("classify"))
    hold = model.holding("classify")
    hold.__enter__()
    answer(early, "It is magma, says Ada")
    model.wait_for(calls + 1, "classify", timeout=60)
    with outage:
        hold.__exit__(None, None, None)
        answer(late, "It is magma, says Ben")
        expect(late.get_by_text(CANNOT_SAVE)).to_be_visible()
        with newcomer.expect_navigation() as sent:
            newcomer.get_by_role("button", name="Start").click()
        assert sent.value.status == 503
        expect(newcomer.get_by_text(words)).to_be_visible()
        yield early
    for page in (early, late):
        expect(page.locator("#messages").get_by_text("Which gas")).to_be_visible(timeout=LONG)
        expect(page.locator("#messages").get_by_text("Good thinking")).to_be_visible(timeout=LONG)
        expect(page.get_by_text(CANNOT_SAVE)).to_be_hidden()
    newcomer.reload()
    expect(newcomer.get_by_label("Your answer")).to_be_visible()
    held = read_database(site)
    assert [(row["status"], row["graded"], row["shown"]) for row in held["answers"]] == [("done", 1, 1)] * 2
    assert sorted(revision for _, revision in held["turns"]) == [1, 2, 2]
    assert "restarting" not in site.output()


def test_the_site_comes_back_with_its_database(postgres, site_model, new_page):
    url, down = postgres
    with launched(site_model.env | {"DATABASE_URL": url}) as site:
        with play_through(down(), site, site_model, new_page, "cannot read or save") as student:
            assert not site.is_healthy()
            tab = student.context.new_page()
            assert tab.goto(student.url).status == 503
        expect(tab.get_by_label("Your answer")).to_be_visible(timeout=LONG)


def test_the_site_carries_on_once_a_full_disk_has_room(small_disk, site_model, new_page):
    with launched(site_model.env | {"OPENCOMPLETION_DATA_DIR": str(small_disk)}) as site:
        with play_through(full(small_disk), site, site_model, new_page, "disk is full") as student:
            assert student.reload().status == 200  # Reading still works.
        with closing(sqlite3.connect(small_disk / "db.sqlite3")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
