import pytest

from bench.mock_unsandbox import MockUnsandbox
from codeexec.unsandbox import catalogue, jobs


@pytest.fixture
def service(settings, monkeypatch):
    """The site set to use the stand-in, with the waits between requests cut short and noted in `service.waits`."""
    pause = jobs._pause
    with MockUnsandbox() as service:
        service.waits = []

        def hurried(seconds, stop):
            service.waits.append(seconds)
            pause(0.005, stop)

        monkeypatch.setattr(jobs, "_pause", hurried)
        monkeypatch.setattr(catalogue, "_kept", {})
        for name, value in service.env.items():
            setattr(settings, name, value)
        yield service
