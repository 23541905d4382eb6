"""Pictures from a server's `images/generations` route."""

import base64
import json
import time
from urllib.parse import urljoin, urlsplit

from django.conf import settings

from activities.llm import gateway, stopping, usage, wire
from activities.llm.endpoints import Endpoint


class CannotDraw(gateway.RequestRefused):
    """The server has no such route, or did not hand over a picture."""


def model_of(endpoint: Endpoint) -> str:
    """The name of its image model, or "" if it has none."""
    return "" if endpoint.builtin else settings.IMAGE_MODELS.get(endpoint.name, "")


def draw(endpoint: Endpoint, description: str) -> bytes:
    """The file as the server sent it, unchecked. It is asked for once, since each picture may be paid for."""
    gateway.check_cap("draw", model_of(endpoint))
    call = usage.Usage("draw", model_of(endpoint))
    started = time.monotonic()
    deadline = started + settings.MODEL_TIMEOUT
    try:
        # Some servers refuse `response_format`, so both kinds of reply are read instead.
        body = {"model": call.model, "prompt": description, "n": 1}
        picture = json.loads(wire.fetch(endpoint, "/images/generations", body, deadline))["data"][0]
        if encoded := picture.get("b64_json"):
            data = base64.b64decode(encoded)
        else:
            data = _collect(endpoint, picture["url"], deadline)
        call.ok = True
        return data
    except (ValueError, TypeError, AttributeError, LookupError):
        raise _cannot(endpoint, "its reply held no picture") from None
    except wire.WireFault as fault:
        stopping.pause()
        if fault.status in (404, 405, 501):
            raise _cannot(endpoint, f"it has no route for pictures ({fault})") from None
        raise gateway.explain(endpoint, fault) from None
    finally:
        call.seconds = time.monotonic() - started
        usage.record(call)


def _collect(endpoint: Endpoint, address: str, deadline: float) -> bytes:
    if address.startswith("data:"):
        return base64.b64decode(address.partition(",")[2])
    address = urljoin(f"{endpoint.url}/", address)
    if urlsplit(address)[:2] != urlsplit(endpoint.url)[:2]:
        raise _cannot(endpoint, "it left the picture on another host, from which nothing is fetched")
    return wire.fetch(endpoint, address, None, deadline)


def _cannot(endpoint: Endpoint, why: str) -> CannotDraw:
    fix = f"Check {endpoint.setting('MODEL_IMAGE_NAME')}."
    return CannotDraw("This model cannot draw pictures.", f"{endpoint.name} did not draw: {why}. {fix}")
