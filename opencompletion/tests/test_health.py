import pytest
from django.db import OperationalError, connection

from opencompletion import health


@pytest.mark.parametrize(("workers", "status"), [(0, 503), (1, 200)])
def test_healthz_needs_a_worker(db, client, monkeypatch, workers, status):
    monkeypatch.setattr(health, "redis_fault", lambda: None)
    monkeypatch.setattr(health, "count_workers", lambda: workers)
    assert client.get("/healthz").status_code == status


def test_healthz_names_the_parts_that_are_down_but_not_why(db, client, settings, tmp_path):
    def refuse(*args):
        raise OperationalError("a private detail")

    settings.REDIS_URL = f"unix://{tmp_path}/absent.sock"
    with connection.execute_wrapper(refuse):
        response = client.get("/healthz")
    assert (response.status_code, response.json()) == (503, {"database": False, "redis": False, "workers": False})
