"""The settings for a site behind HTTPS, which all follow from its public address."""

import ipaddress
import re
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

ADDRESS = re.compile(r"https://(?P<name>[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(?::(?P<port>[1-9]\d{0,4}))?/?")
LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"]
YEAR = 365 * 24 * 3600


def settings_for(env: environ.Env) -> dict[str, Any]:
    hosts = [*LOOPBACK_NAMES, *env.list("ALLOWED_HOSTS", default=[])]
    if not (address := _address(env)):
        return {"ALLOWED_HOSTS": hosts}
    name = address["name"]
    # As a browser writes it, which is without the usual port.
    host = name if address["port"] in (None, "443") else f"{name}:{address['port']}"
    return {
        "ALLOWED_HOSTS": [*hosts, name],
        "NETWORK_URL": f"https://{host}",
        "CSRF_TRUSTED_ORIGINS": [f"https://{host}"],
        "PROXIES": _proxies(env),
        "SECURE_PROXY_SSL_HEADER": ("HTTP_X_FORWARDED_PROTO", "https"),  # proxy.py drops anyone else's
        "SECURE_SSL_REDIRECT": True,
        "SECURE_SSL_HOST": host,
        "SECURE_REDIRECT_EXEMPT": [r"^healthz$"],
        "SECURE_HSTS_SECONDS": YEAR,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
        "SECURE_HSTS_PRELOAD": True,
        "SESSION_COOKIE_SECURE": True,
        "CSRF_COOKIE_SECURE": True,
        "LANGUAGE_COOKIE_SECURE": True,
    }


def _address(env: environ.Env) -> re.Match[str] | None:
    given = env.str("OPENCOMPLETION_HTTPS_URL", "").strip()
    address = ADDRESS.fullmatch(given.lower())
    if given and not address:
        raise ImproperlyConfigured(
            f"OPENCOMPLETION_HTTPS_URL must look like https://learn.example.org, with no path, not “{given}”."
        )
    return address


def _proxies(env: environ.Env) -> list[Network]:
    given = env.list("OPENCOMPLETION_PROXIES", default=[]) or ["127.0.0.1", "::1"]
    try:
        return [ipaddress.ip_network(each.strip(), strict=False) for each in given]
    except ValueError as error:
        raise ImproperlyConfigured(f"OPENCOMPLETION_PROXIES takes addresses such as 10.0.0.0/24: {error}.") from None
