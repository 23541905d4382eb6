from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["opencompletion.tests.stack"]

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_activities():
    """The folder of real activity files, which is kept outside the project."""
    folder = Path(__file__).resolve().parent.parent / "shared/data/activities"
    if not folder.is_dir():
        pytest.skip("the real activity files are not in ../shared/data/activities")
    return folder


@pytest.fixture(autouse=True)
def _forget_versions():
    """Each test's rows are rolled back, and their ids are used again."""
    from django.core.cache import cache

    from activities.versions import load
    from reports.live import grid
    from rooms import screen

    cache.clear()
    screen._asking.cache_clear()
    load.cache_clear()
    grid._columns.cache_clear()


@pytest.fixture(autouse=True)
def _no_usage_writer(monkeypatch):
    """Its thread would commit one test's calls in the middle of another. A test that wants them calls `flush`."""
    from activities.llm import usage

    monkeypatch.setattr(usage, "record", usage._unwritten.append)
    usage._unwritten.clear()


@pytest.fixture
def teacher(django_user_model):
    return django_user_model.objects.create(username="teacher", role="teacher")


@pytest.fixture
def colleague(django_user_model):
    return django_user_model.objects.create(username="colleague", role="teacher")
