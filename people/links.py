"""Links that work on somebody else's device."""

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

THIS_COMPUTER = ("127.0.0.1", "localhost", "[::1]", "0.0.0.0", "[::]")


def reachable(request: HttpRequest, path: str) -> str:
    """The address in the teacher's own browser, unless that means "this computer" and the site has a better one."""
    if settings.NETWORK_URL and split_domain_port(request.get_host())[0] in THIS_COMPUTER:
        return settings.NETWORK_URL + path
    return request.build_absolute_uri(path)
