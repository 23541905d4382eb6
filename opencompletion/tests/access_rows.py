"""The kinds of row in the access table. A {name} in an address or a value comes from `access_world.build`."""

from collections.abc import Callable
from dataclasses import dataclass, field

from opencompletion.tests.access_world import ADMINISTRATOR, NOBODY


@dataclass
class Page:
    path: str
    get: set = field(default_factory=set)
    post: set | None = None  # None for a page that only shows, where a POST must change nothing.
    data: dict = field(default_factory=dict)  # Bytes are sent as a file.
    json: bool = False
    changes: bool = True  # An allowed POST has got through only if the database is different.
    explains: bool = False  # A refused POST may get a page that says why, in place of a 404.
    status: int | None = None  # What those who are allowed get, where that is an error.
    refusals: tuple = ()  # Statuses that also turn a person away, for the API.
    sees: str = ""  # Text that they must find on the page.
    shown: str = ""  # A canary that this address is itself the key to.
    given: Callable | None = None  # Alters the world first.


@dataclass
class Act:
    type: str
    room: str
    who: set
    fields: dict = field(default_factory=dict)
    changes: bool = True


def shows(path, who, **options):
    return Page(path, who, **options)


def takes(path, who, data=None, **options):
    """It is only for posting to."""
    return Page(path, NOBODY, who, data or {}, **options)


def form(path, who, data, **options):
    return Page(path, who, options.pop("post", who), data, **options)


def editor(path, who, data, **options):
    return takes(f"/admin/activity/{{slug}}/edit/{path}/", who, data, json=True, **options)


def tampered(path, who, data):
    """`who` may open the page, but the data names something of another class's."""
    return Page(path, who, NOBODY, data, explains=True)


def records(model, pk, add=True):
    """A model in Django's admin, which administrators may read and nobody may change."""
    base = f"/admin/{model}/"
    return [
        *(shows(base + end, ADMINISTRATOR) for end in ("", f"{pk}/", f"{pk}/history/", f"{pk}/change/")),
        *(shows(base + end, ADMINISTRATOR, status=403) for end in [f"{pk}/delete/", *["add/"] * add]),
    ]
