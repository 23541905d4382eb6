"""A way in, as it is shown on a screen or a card."""

from urllib.parse import urlsplit

import segno
from django.http import HttpRequest

from people.links import reachable


class Shared:
    def __init__(self, request: HttpRequest, path: str, code: str) -> None:
        self.link = reachable(request, path)
        self.code = code
        self.site = self.link.removesuffix(path)
        self.local_only = urlsplit(self.link).hostname in ("127.0.0.1", "localhost", "::1")

    def qr(self) -> str:
        # Choosing the best of the eight masks takes most of the time, and a sheet has hundreds of codes.
        return segno.make(self.link, micro=False, mask=2).svg_inline(omitsize=True, light="#fff", border=4)
