"""These tests have no database, so any use of one by the page would fail them."""

import errno

import pytest
from django.contrib.sessions.exceptions import SessionInterrupted
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.test import Client
from redis import ConnectionError as RedisIsDown


def fail_with(monkeypatch, error, cause=None):
    def fail(*args):
        raise error from cause

    monkeypatch.setattr("django.middleware.common.CommonMiddleware.process_request", fail)
    return Client(raise_request_exception=False, headers={"cookie": "sessionid=" + "a" * 32})


@pytest.mark.parametrize(
    ("error", "cause", "words"),
    [
        (OperationalError("SECRET"), None, "cannot read or save"),
        (RedisIsDown("SECRET"), None, "cannot read or save"),
        (SessionInterrupted(), OperationalError("SECRET"), "cannot read or save"),
        (OSError(errno.ENOSPC, "SECRET"), None, "disk is full"),
    ],
)
def test_an_outage_is_explained_and_only_a_safe_request_repeats_itself(monkeypatch, error, cause, words):
    client = fail_with(monkeypatch, error, cause)
    got, posted = client.get("/"), client.post("/")
    assert got.status_code == posted.status_code == 503
    assert words in got.text and "SECRET" not in got.text
    assert "Refresh" in got and "Refresh" not in posted


@pytest.mark.parametrize(("error", "status"), [(KeyError(), 500), (OSError(), 500), (SessionInterrupted(), 400)])
def test_other_faults_are_not_called_outages(monkeypatch, error, status):
    assert fail_with(monkeypatch, error).get("/").status_code == status


def test_a_file_that_did_not_fit_is_not_left_half_written(settings, tmp_path):
    class TooBig(ContentFile):
        def chunks(self):
            yield b"The first half"
            raise OSError(errno.ENOSPC, "No space left on device")

    settings.MEDIA_ROOT = tmp_path
    with pytest.raises(OSError, match="No space"):
        default_storage.save("video", TooBig(b""))
    assert not list(tmp_path.iterdir())
