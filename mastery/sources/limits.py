"""How much is read."""

from django.utils.translation import gettext as _

from mastery.sources.documents import PAGE_CHARACTERS, Unreadable

MAX_MEGABYTES = 25
MAX_UNPACKED_MEGABYTES = 100
# Of a Word or PowerPoint file's XML, which takes many times its size in memory.
MAX_MARKUP_MEGABYTES = 30
MAX_PAGES = 500
MAX_CHARACTERS = MAX_PAGES * PAGE_CHARACTERS
MAX_SECONDS = 60
MAX_SOURCES = 20


def check_size(size: int) -> None:
    if size > MAX_MEGABYTES << 20:
        raise Unreadable(_("The file is larger than %d MB. Split it, or save it without pictures.") % MAX_MEGABYTES)


def check_pages(pages: int) -> None:
    if pages > MAX_PAGES:
        raise Unreadable(_("The file has more than %d pages of text. Keep the part that you teach.") % MAX_PAGES)


def check_characters(count: int) -> None:
    check_pages(-(-count // PAGE_CHARACTERS))
