"""A way in, as it is shown on a screen or a card."""

from urllib.parse import urlsplit

import segno
from django.http import HttpRequest
from django.http.request import split_domain_port

from people.links import THIS_COMPUTER, reachable


class Shared:
    def __init__(self, request: HttpRequest, path: str, code: str) -> None:
        self.link = reachable(request, path)
        self.code = code
        self.site = self.link.removesuffix(path)
        self.local_only = split_domain_port(urlsplit(self.link).netloc)[0] in THIS_COMPUTER

    def qr(self) -> str:
        # Choosing the best of the eight masks takes most of the time, and a sheet has hundreds of codes.
        return segno.make(self.link, micro=False, mask=2).svg_inline(omitsize=True, light="#fff", border=4)
