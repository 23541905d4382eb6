"""Showing a form, and making the change that one of its controls stands for."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, NonNegativeInt

from activities import drafts, format
from activities.editor.exchange import Refused, body, describe, editing
from activities.editor.form import parts, problems
from activities.editor.form.sheet import Outcome, Place, Sheet
from activities.format.decoding import check_size
from activities.format.editing import CannotEdit
from activities.models import Activity, Draft
from people.access import SignedIn


class Show(BaseModel):
    place: tuple[NonNegativeInt, ...] = Field((0, 0), max_length=2)
    # A step's key wins over the place.
    key: str | None = None


class Change(Show):
    revision: int
    name: str
    value: str = ""


class Undo(Show):
    revision: int
    source: str
    renames: dict[str, str]


@require_POST
@editing
def show(request: SignedIn, activity: Activity) -> HttpResponse:
    sent = body(request, Show)
    return JsonResponse(_form(drafts.of(activity).source, sent.place, sent.key))


@require_POST
@editing
def change(request: SignedIn, activity: Activity) -> HttpResponse:
    sent = body(request, Change)
    draft = drafts.at(activity, sent.revision)
    if sheet := _sheet(draft.source, sent.place):
        parts.form(sheet)
    if not sheet or sheet.place != sent.place or sent.name not in sheet.controls:
        return JsonResponse({"refused": _("That part of the activity is no longer there.")})
    try:
        outcome = sheet.controls[sent.name].apply(sent.value.replace("\0", ""))
        return _save(request, draft, outcome, sent.place)
    except (CannotEdit, format.UnreadableFile) as refusal:
        # Unlike an error, this is not worth sending again.
        return JsonResponse({"refused": str(refusal)})


@require_POST
@editing
def undo(request: SignedIn, activity: Activity) -> HttpResponse:
    sent = body(request, Undo)
    outcome = Outcome(sent.source.replace("\0", ""), sent.renames)
    try:
        return _save(request, drafts.at(activity, sent.revision), outcome, sent.place)
    except format.UnreadableFile as error:
        raise Refused(str(error)) from None


def _save(request: SignedIn, draft: Draft, outcome: Outcome, place: Place) -> HttpResponse:
    check_size(len(outcome.source.encode()))
    if outcome.source != draft.source:
        drafts.save(draft, outcome.source, request.user, outcome.renames)
    form = _form(draft.source, outcome.place or place)
    return JsonResponse({"draft": describe(draft), "renames": outcome.renames, "focus": outcome.focus, **form})


def _sheet(source: str, place: Place, key: str | None = None) -> Sheet | None:
    """The form at that place, or the nearest that there is."""
    reading = drafts.read(source)
    if (activity := reading.sketch) is None:
        return None
    sections = activity.sections
    keys = {step.key: (at, index) for at, section in enumerate(sections) for index, step in enumerate(section.steps)}
    place = keys.get(key or "", place) if sections else ()
    if place:
        at = min(place[0], len(sections) - 1)
        count = len(sections[at].steps)
        place = (at, min(place[1], count - 1)) if len(place) == 2 and count else (at,)
    return Sheet(reading, activity, place)


def _form(source: str, place: Place, key: str | None = None) -> dict[str, Any]:
    if (sheet := _sheet(source, place, key)) is None:
        return {"html": render_to_string("editor/form/unreadable.html"), "place": place, "key": None}
    form, found = parts.form(sheet), problems.by_place(sheet)

    def entry(place: Place, title: str) -> dict[str, Any]:
        worst = min((problem.severity for problem in found[place]), default="")
        return {"place": list(place), "title": title, "current": place == sheet.place, "severity": worst}

    outline = [
        entry((at,), section.title or section.section_id)
        | {
            "steps": [
                entry((at, index), step.title or step.step_id) | {"asks": step.question is not None}
                for index, step in enumerate(section.steps)
            ]
        }
        for at, section in enumerate(sheet.activity.sections)
    ]
    context = {
        "form": form,
        "problems": problems.hand_out(sheet, found[sheet.place]),
        "about": entry((), _("About this activity")),
        "outline": outline,
    }
    step = sheet.activity.sections[sheet.place[0]].steps[sheet.place[1]] if len(sheet.place) == 2 else None
    return {"html": render_to_string("editor/form/sheet.html", context), "place": sheet.place, "key": step and step.key}
