"""A pytest plugin, loaded ahead of Django, that keeps tests away from the developer's own data and services."""

import atexit
import contextlib
import importlib
import os
import re
import secrets
import shutil
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from opencompletion.launch import SETTINGS

folder = tempfile.mkdtemp(prefix="opencompletion-tests-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)

# DATABASE_URL alone is kept, to choose the server. Django makes a separate test database there.
for name in [name for name in os.environ if name.startswith(SETTINGS) and name != "DATABASE_URL"]:
    del os.environ[name]
# It is blanked below, so the parallel processes that this one starts get it under another name.
database_url = os.environ.setdefault("TESTS_DATABASE_URL", os.environ.get("DATABASE_URL", ""))
os.environ["DATABASE_URL"] = database_url
os.environ["OPENCOMPLETION_DATA_DIR"] = folder
os.environ["UNSANDBOX_URL"] = "nowhere"  # so that a test which sets only the keys cannot reach the real service
os.environ["EMBEDDING_MODEL"] = ""  # so that no test downloads it unasked
os.environ["ENTAILMENT_MODEL"] = ""
with contextlib.chdir(folder):
    importlib.import_module("opencompletion.settings")

# A command that a test starts in the checkout would read .env, but a variable wins over that, even when blank.
dotenv = Path(".env").read_text(errors="replace") if Path(".env").is_file() else ""
outside = re.findall(r"MODEL_ENDPOINT_\d+|UNSANDBOX_\w+_KEY", dotenv)
os.environ.update(dict.fromkeys(["DATABASE_URL", "REDIS_URL", *outside], ""))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that are worth running again on PostgreSQL."""
    for item in items:
        fixtures = set(item.fixturenames)
        if item.get_closest_marker("django_db") or fixtures & {"db", "transactional_db", "site_database"}:
            item.add_marker("database")
        if "browser" in fixtures:
            item.add_marker("browser")


def pytest_configure(config):
    config.addinivalue_line("markers", "database: uses the database (added automatically)")
    config.addinivalue_line("markers", "browser: drives Chromium (added automatically)")


@pytest.fixture(scope="module")
def site_database():
    """Settings for `launched` that give the site an empty database on PostgreSQL, when the tests are run there."""
    if not database_url.startswith("postgres"):
        yield {}
        return
    import psycopg

    name = f"test_site_{secrets.token_hex(6)}"
    parts = urlsplit(database_url)
    with psycopg.connect(database_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield {"DATABASE_URL": f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}"}
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")
