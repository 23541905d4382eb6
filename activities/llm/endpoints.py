"""Which model servers there are, and what has been learnt about each. Imports no client library."""

from dataclasses import dataclass, field
from functools import cache

from django.conf import settings

from people import configuration

DEFAULT = "MODEL_1"
ON_THE_PAGE = {"MODEL_ENDPOINT": "address", "MODEL_API_KEY": "key", "MODEL_NAME": "model name"}


@dataclass(eq=False)
class Endpoint:
    name: str  # as activities call it: MODEL_1
    model: str  # as its server calls it
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    socket: str = ""  # set for the built-in model alone

    # Learnt from replies, for the life of the process.
    refused: frozenset[str] = frozenset()
    reasons: bool = False
    # Whether thinking text starts with no opening tag; None until a whole reply has shown it.
    thinks_untagged: bool | None = None

    @property
    def builtin(self) -> bool:
        return bool(self.socket)

    def setting(self, prefix: str) -> str:
        """The name of one of this endpoint's settings, such as MODEL_API_KEY_1."""
        if prefix in ON_THE_PAGE and self.name in configuration.current().endpoints.keys() - settings.MODELS:
            return f"its {ON_THE_PAGE[prefix]} on the settings page"
        return self.name.replace("MODEL", prefix)


def outside() -> dict[str, dict[str, str]]:
    """The servers on the settings page and in the environment, which wins. Makes no query."""
    return {**configuration.current().endpoints, **settings.MODELS}


def uses_builtin() -> bool:
    return not outside()


def configured() -> dict[str, Endpoint]:
    """Every endpoint by name, the default first."""
    if not (servers := outside()):
        return {DEFAULT: _builtin(settings.BUILTIN_MODEL, str(settings.BUILTIN_MODEL_SOCKET))}
    names = sorted(servers, key=lambda name: (name != DEFAULT, int(name.removeprefix("MODEL_"))))
    return {name: _outside(name, *(servers[name][part] for part in ("name", "url", "key"))) for name in names}


def resolve(name: str) -> Endpoint:
    endpoints = configured()
    return endpoints.get(name) or next(iter(endpoints.values()))


@cache
def _builtin(model: str, socket: str) -> Endpoint:
    return Endpoint(DEFAULT, model or "built-in", "http://localhost/v1", socket=socket, thinks_untagged=False)


@cache
def _outside(name: str, model: str, url: str, key: str) -> Endpoint:
    # Providers' pages often show the whole route, and people paste that.
    return Endpoint(name, model, url.rstrip("/").removesuffix("/chat/completions"), key)
