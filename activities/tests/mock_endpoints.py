"""Fixtures that point the gateway at a mock model, with nothing learnt about it yet."""

import tempfile
from pathlib import Path

import pytest

from activities.llm import gateway, usage
from bench.mock_model import MockModel


@pytest.fixture
def logged(monkeypatch):
    """The calls that would go to the usage log."""
    calls = []
    monkeypatch.setattr(usage, "record", calls.append)
    monkeypatch.setattr(gateway, "FIRST_PAUSE", 0.001)
    return calls


@pytest.fixture
def outside_mock(settings, logged, request):
    with MockModel() as model:
        # A port can come round again, and what was learnt is kept by address and name.
        settings.MODELS = {"MODEL_1": {"url": model.url, "key": "sk-hidden-key", "name": request.node.name}}
        yield model


@pytest.fixture
def builtin_mock(settings, logged):
    with tempfile.TemporaryDirectory() as folder, MockModel(socket=Path(folder, "m.sock")) as model:
        settings.MODELS = {}
        settings.BUILTIN_MODEL_SOCKET = Path(folder, "m.sock")
        yield model
