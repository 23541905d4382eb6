import asyncio
import os
import subprocess
import sys

import environ
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.handlers.asgi import ASGIRequest

from opencompletion import https
from opencompletion.launch import python_env
from opencompletion.origins import is_ours
from opencompletion.proxy import BehindProxy
from people import throttle
from people.links import reachable

PUBLIC = "https://learn.example.org"


@pytest.fixture
def configure(settings, monkeypatch):
    def apply(address=PUBLIC, proxies=""):
        monkeypatch.setenv("OPENCOMPLETION_HTTPS_URL", address)
        monkeypatch.setenv("OPENCOMPLETION_PROXIES", proxies)
        for name, value in https.settings_for(environ.Env()).items():
            setattr(settings, name, value)

    return apply


def arriving(peer, *forwarded_for):
    """The request that Django is given."""
    headers = [(b"x-forwarded-proto", b"https"), *((b"x-forwarded-for", each.encode()) for each in forwarded_for)]
    scope = {"type": "http", "method": "GET", "path": "/", "client": [peer, 50000], "headers": headers}
    seen = []

    async def django(scope, receive, send):
        seen.append(ASGIRequest(scope, None))

    asyncio.run(BehindProxy(django)(scope, None, None))
    return seen[0]


def test_the_one_setting_satisfies_djangos_deployment_checks(tmp_path):
    command = [sys.executable, "-m", "opencompletion", "check", "--deploy", "--fail-level", "WARNING"]
    env = os.environ | python_env() | {"OPENCOMPLETION_HTTPS_URL": PUBLIC}
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert "no issues (0 silenced)" in done.stdout, done.stderr


@pytest.mark.parametrize("given", [PUBLIC, "HTTPS://Learn.Example.org/", f" {PUBLIC}:443"])
def test_links_use_the_public_address_even_from_the_server_itself(configure, rf, given):
    configure(given)
    assert reachable(rf.get("/", HTTP_HOST="127.0.0.1:8000"), "/j/") == f"{PUBLIC}/j/"


@pytest.mark.parametrize("given", ["learn.example.org", "http://example.org", f"{PUBLIC}/school", "https://a@b.org"])
def test_a_wrong_address_is_explained(configure, given):
    with pytest.raises(ImproperlyConfigured, match="must look like"):
        configure(given)


def test_a_wrong_proxy_is_explained(configure):
    with pytest.raises(ImproperlyConfigured, match=r"OPENCOMPLETION_PROXIES.*caddy"):
        configure(proxies="caddy")


@pytest.mark.parametrize(
    ("address", "proxies", "peer", "forwarded", "client", "secure"),
    [
        (PUBLIC, "", "127.0.0.1", ["192.0.2.7"], "192.0.2.7", True),
        (PUBLIC, "", "::1", ["2001:db8::7"], "2001:db8::7", True),
        (PUBLIC, "", "127.0.0.1", ["192.0.2.1, 192.0.2.7"], "192.0.2.7", True),
        (PUBLIC, "", "127.0.0.1", ["192.0.2.1", "192.0.2.7"], "192.0.2.7", True),
        (PUBLIC, "", "127.0.0.1", ["unknown"], "127.0.0.1", True),
        (PUBLIC, "", "192.0.2.9", ["192.0.2.7"], "192.0.2.9", False),
        (PUBLIC, "10.0.0.0/24, 10.1.0.1", "10.1.0.1", ["192.0.2.7"], "192.0.2.7", True),
        (PUBLIC, "10.0.0.0/24", "127.0.0.1", ["192.0.2.7"], "127.0.0.1", False),
        ("", "", "127.0.0.1", ["192.0.2.7"], "127.0.0.1", False),
    ],
)
def test_only_the_sites_proxy_is_believed(configure, address, proxies, peer, forwarded, client, secure):
    configure(address, proxies)
    request = arriving(peer, *forwarded)
    assert (request.META["REMOTE_ADDR"], request.is_secure()) == (client, secure)


@pytest.mark.parametrize(
    ("address", "first", "second", "shared"),
    [
        (PUBLIC, "192.0.2.1", "192.0.2.2", False),
        (PUBLIC, "2001:db8::1", "2001:db8::2", True),
        (PUBLIC, "2001:db8::1", "2001:db8:0:1::1", False),
        (PUBLIC, "::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("", "192.0.2.1", "192.0.2.2", True),
    ],
)
def test_whose_guesses_are_counted_together(db, configure, monkeypatch, address, first, second, shared):
    configure(address)
    monkeypatch.setattr(throttle, "PER_ADDRESS", 1)
    throttle.guess(arriving("127.0.0.1", first), lambda: None)
    with pytest.raises(throttle.TooManyGuesses):
        throttle.guess(arriving("127.0.0.1", second if shared else first), lambda: "found")
    assert shared or throttle.guess(arriving("127.0.0.1", second), lambda: "found")


@pytest.mark.parametrize(
    ("address", "origin", "host", "ours"),
    [
        ("", "http://localhost:8000", "localhost:8000", True),
        ("", "http://[::1]:8000", "[::1]:8000", True),
        ("", "http://localhost:8001", "localhost:8000", False),
        ("", "https://localhost:8000", "localhost:8000", False),
        ("", "http://127.0.0.1:8000", "localhost:8000", False),
        ("", "http://elsewhere.example", "elsewhere.example", False),
        ("", "null", "localhost:8000", False),
        ("", "", "localhost:8000", False),
        (PUBLIC, PUBLIC, "learn.example.org", True),
        (PUBLIC, PUBLIC, "127.0.0.1:8000", True),
        (PUBLIC, f"{PUBLIC}:8443", "learn.example.org", False),
        (PUBLIC, "http://learn.example.org", "learn.example.org", False),
    ],
)
def test_which_pages_may_open_a_socket(configure, address, origin, host, ours):
    configure(address)
    assert is_ours(origin, host) is ours
