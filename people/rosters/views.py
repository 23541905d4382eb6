"""Uploading a roster. The file travels in the preview's form, so nothing is stored until it is imported."""

import base64
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from people.access import SignedIn, teachers_only
from people.classes.views import taught
from people.models import SchoolClass
from people.rosters import columns
from people.rosters.importing import import_roster, usual_uses
from people.rosters.planning import CHANGED, RETURNING, SAME, plan
from people.rosters.reading import BadRoster, Sheet, open_sheet, people_in
from people.tables import MAX_BYTES, UnreadableTable

ROWS_SHOWN = 200
USES = {
    columns.NAME: gettext_lazy("Full name"),
    columns.FIRST: gettext_lazy("First name"),
    columns.LAST: gettext_lazy("Last name"),
    columns.EMAIL: gettext_lazy("Email address"),
    columns.NUMBER: gettext_lazy("ID number"),
    columns.KEEP: gettext_lazy("Keep for reports"),
    columns.SKIP: gettext_lazy("Leave out"),
}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": gettext_lazy("Western European (Windows-1252)"),
    "mac_roman": gettext_lazy("Western European (Mac)"),
    "cp850": gettext_lazy("Western European (DOS)"),
    "cp1250": gettext_lazy("Central European (Windows-1250)"),
    "cp1251": gettext_lazy("Cyrillic (Windows-1251)"),
    "cp1253": gettext_lazy("Greek (Windows-1253)"),
    "cp1254": gettext_lazy("Turkish (Windows-1254)"),
    "cp1255": gettext_lazy("Hebrew (Windows-1255)"),
    "cp1256": gettext_lazy("Arabic (Windows-1256)"),
    "cp1257": gettext_lazy("Baltic (Windows-1257)"),
    "cp932": gettext_lazy("Japanese (Shift JIS)"),
    "gb18030": gettext_lazy("Simplified Chinese (GB 18030)"),
    "big5": gettext_lazy("Traditional Chinese (Big5)"),
    "cp949": gettext_lazy("Korean (Windows-949)"),
}


@teachers_only
def upload(request: SignedIn, pk: int) -> HttpResponse:
    school_class = taught(request, pk)
    page: dict[str, Any] = {"school_class": school_class, "encodings": ENCODINGS, "uses": USES}
    if request.method == "POST":
        try:
            if done := _preview_or_import(request, school_class, page):
                return done
        except UnreadableTable as error:
            page["problems"] = [str(error)]
        except BadRoster as error:
            page["problems"] = error.problems
    return render(request, "rosters/preview.html" if "data" in page else "rosters/upload.html", page)


def _preview_or_import(request: SignedIn, school_class: SchoolClass, page: dict[str, Any]) -> HttpResponse | None:
    """Fills `page` as far as it gets, so that a problem is shown beside the choices that may cure it."""
    data, posted = _file(request), request.POST
    encoding = posted["encoding"] if posted.get("encoding") in ENCODINGS else None
    if len(data) <= MAX_BYTES:
        page.update(data=base64.b64encode(data).decode(), encoding=encoding, is_text=not data.startswith(b"PK"))
    sheet = open_sheet(data, encoding, posted.get("sheet", ""))
    uses = _uses(request, school_class, sheet)
    samples = [[row.cell(column) or "–" for row in sheet.rows[:3]] for column in range(len(uses))]
    page.update(sheet=sheet, encoding=sheet.encoding, columns=list(zip(sheet.headings, uses, samples, strict=True)))
    rows, page["notes"] = people_in(sheet, uses)
    if seen := posted.get("import"):
        try:
            done = import_roster(school_class, rows, request.user, deactivate="deactivate" in posted, seen=seen)
        except BadRoster as error:
            messages.warning(request, error.problems[0])
        else:
            said = _("Roster imported. Added: %(added)d. Changed: %(changed)d. Deactivated: %(left)d.")
            messages.success(request, said % (done.counts() | {"left": len(done.missing) * ("deactivate" in posted)}))
            return redirect(school_class)
    planned = plan(school_class, rows, request.user)
    # Changes to those already in the class come first, since they most need checking.
    changes = sorted(planned.changes, key=lambda one: (one.kind not in (CHANGED, RETURNING), one.kind == SAME))
    page.update(plan=planned, changes=changes[:ROWS_SHOWN], unshown=max(0, len(changes) - ROWS_SHOWN))
    return None


def _file(request: SignedIn) -> bytes:
    if sent := request.FILES.get("file"):
        return sent.read(MAX_BYTES + 1)
    try:
        return base64.b64decode(request.POST["data"])
    except (KeyError, ValueError):
        raise BadRoster(_("Choose a file.")) from None


def _uses(request: SignedIn, school_class: SchoolClass, sheet: Sheet) -> list[str]:
    """The teacher's choices, while they are about the same columns."""
    chosen = request.POST.getlist("use")
    same = [heading.split() for heading in request.POST.getlist("heading")] == [one.split() for one in sheet.headings]
    if same and len(chosen) == len(sheet.headings) and set(chosen) <= set(USES):
        return chosen
    return usual_uses(school_class, sheet)
