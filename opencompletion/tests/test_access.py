"""Tries every row of `access_table` as every role, and fails for a route or socket action that has no row."""

import gc
import io
import json
import re
import zipfile
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.http import Http404
from django.test import RequestFactory, override_settings
from django.test.client import ClientHandler
from django.urls import URLResolver, get_resolver, resolve, reverse

from activities.versions import load
from bench.mock_model import MockModel
from opencompletion.tests import access_world
from opencompletion.tests.access_table import ACTS, PAGES
from opencompletion.tests.access_world import CANARIES, EVERYONE, NAME, OWN_NAMES
from rooms.access import Refused, Seat
from rooms.actions import actions

pytestmark = pytest.mark.django_db
UNWATCHED = {"people_guess"}  # Being refused may use up a guess.
# Thousands of requests are refused. The real 404 page is the same whatever was asked for, and slow to draw.
LOADERS = [
    ("django.template.loaders.locmem.Loader", {"404.html": "Nothing here"}),
    "django.template.loaders.filesystem.Loader",
    "django.template.loaders.app_directories.Loader",
]
ENGINE = settings.TEMPLATES[0]
OPTIONS = ENGINE["OPTIONS"] | {"loaders": [("django.template.loaders.cached.Loader", LOADERS)]}
QUICK = {
    "TEMPLATES": [ENGINE | {"APP_DIRS": False, "OPTIONS": OPTIONS}],
    "PASSWORD_HASHERS": ["django.contrib.auth.hashers.MD5PasswordHasher"],
    "SESSION_ENGINE": "django.contrib.sessions.backends.signed_cookies",
}


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    with (
        MockModel() as model,
        override_settings(MODELS=model.settings, OTHER_EMAIL_BACKEND=settings.EMAIL_BACKEND, **QUICK),
        django_db_blocker.unblock(),
        transaction.atomic(),
    ):
        load.cache_clear()
        people, sessions, names = access_world.build()
        tables = sorted(set(connection.introspection.table_names()) - UNWATCHED)
        handler = ClientHandler(enforce_csrf_checks=False)
        gc.freeze()  # Otherwise the collector keeps going through everything that has been imported.
        yield SimpleNamespace(people=people, sessions=sessions, names=names, tables=tables, handler=handler)
        gc.unfreeze()
        transaction.set_rollback(True)


def contents(world):
    with connection.cursor() as cursor:
        rows = {}
        for table in world.tables:
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            rows[table] = sorted(map(repr, cursor.fetchall()))
    return rows


@contextmanager
def rolled_back(world, before):
    """Gives a list that will hold the tables that were changed."""
    changed, statements = [], set()

    def note(execute, sql, *rest):
        statements.add(sql.split(None, 1)[0])
        return execute(sql, *rest)

    with transaction.atomic():
        with connection.execute_wrapper(note):
            yield changed
        if statements - {"SELECT", "SAVEPOINT", "RELEASE"}:
            changed += [table for table, rows in contents(world).items() if rows != before[table]]
        transaction.set_rollback(True)


def filled(world, value):
    match value:
        case str():
            return re.sub(r"\{(\w+)\}", lambda name: str(world.names[name[1]]), value)
        case dict():
            return {key: filled(world, each) for key, each in value.items()}
        case (name, bytes() as content):
            return SimpleUploadedFile(name, content)
    return value


async def gathered(chunks):
    return [chunk async for chunk in chunks]


def text_of(response):
    body = b"".join(async_to_sync(gathered)(response) if getattr(response, "is_async", False) else response)
    if body.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(body))
        body = b"".join(map(archive.read, archive.namelist()))
    return body.decode(errors="replace") + str(response.headers)


def request(world, who, method, path, data=None, as_json=False):
    """Through all the middleware, but without the test client's record of every template."""
    factory = RequestFactory(headers={"Cookie": f"{settings.SESSION_COOKIE_NAME}={world.sessions[who]}"})
    if method == "GET":
        return world.handler(factory.get(filled(world, path)).environ)
    options = {"content_type": "application/json"} if as_json else {}
    return world.handler(factory.post(filled(world, path), filled(world, data), **options).environ)


def leaks(who, text, refused, shown=""):
    due = {canary for canary, readers in CANARIES.items() if who in readers and not refused}
    return [f"saw {canary}" for canary in CANARIES.keys() - due - {OWN_NAMES.get(who), shown} if canary in text]


def page_faults(world, page, who, method, before):
    with rolled_back(world, before) as changed:
        response = request(world, who, method, page.path, page.data, page.json)
        text, status = text_of(response), response.status_code
    posting, idle_post = method == "POST", method == "POST" and page.post is None
    named = page.post if posting and not idle_post else page.get
    turned_away = status in (404, *page.refusals) or response.get("Location", "").startswith(reverse("sign-in"))
    # A method that the address does not take is refused before anybody is asked who they are.
    wrong_method = status == 405 and (idle_post or not named)
    explained = posting and page.explains and status < 500
    yield from leaks(who, text, who not in named and not (explained and who in page.get), page.shown)

    if who not in named:
        if not (turned_away or wrong_method or explained):
            yield f"was not refused ({status})"
    elif not idle_post:
        if turned_away or (status != page.status if page.status else status >= 400):
            yield f"did not get through ({status})"
        elif posting and page.changes and not changed:
            yield f"changed nothing ({status})"
        elif not posting and page.sees not in text:
            yield f"did not see {page.sees}"
    # Reading is audited where it is an export.
    allowed_changes = set(changed) if who in named and posting and not idle_post else {"people_auditentry"}
    if set(changed) - (allowed_changes if who in named else set()):
        yield f"changed {changed}"


def act_faults(world, act, who, before):
    action = actions()[act.type].model_validate(filled(world, act.fields))
    with rolled_back(world, before) as changed:
        try:
            seat = Seat(world.people.get(who, AnonymousUser()), world.names[act.room])
            refused, text = False, json.dumps(action.perform(seat))
        except (Refused, Http404) as refusal:
            refused, text = True, str(refusal)
    yield from leaks(who, text, refused)
    if refused == (who in act.who):
        yield f"did not get through ({text})" if refused else "was not refused"
    if bool(changed) != (act.changes and who in act.who):
        yield f"changed {changed or 'nothing'}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path)
def test_page(world, page):
    if page.given:
        page.given()
    before = contents(world)
    faults = [
        f"{method}: {who} {fault}"
        for method in ("GET", "POST")
        for who in sorted(EVERYONE)
        for fault in page_faults(world, page, who, method, before)
    ]
    assert not faults, "; ".join(faults)


@pytest.mark.parametrize("act", ACTS, ids=lambda act: f"{act.type} in {act.room}")
def test_socket_action(world, act):
    before = contents(world)
    faults = [f"{who} {fault}" for who in sorted(EVERYONE) for fault in act_faults(world, act, who, before)]
    assert not faults, "; ".join(faults)


@pytest.mark.parametrize("page", ["", "completion.csv", "completion.xlsx"])
def test_reporting_staff_read_the_class_granted_to_them(world, page):
    assert NAME in text_of(request(world, "reporter", "GET", f"/admin/reports/{page}"))


def test_a_teachers_address_gets_its_last_slash(world):
    assert request(world, "teacher", "GET", "/admin/classes")["Location"] == "/admin/classes/"


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def test_every_route_has_a_row_that_lets_somebody_in(world):
    paths = (filled(world, page.path).partition("?")[0] for page in PAGES if page.get or page.post)
    assert set(routes(get_resolver().url_patterns)) - {resolve(path).route for path in paths} == set()


def test_every_socket_action_has_a_row_that_lets_somebody_in():
    assert set(actions()) == {act.type for act in ACTS if act.who}
