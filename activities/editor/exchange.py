"""What every request from the editor has in common, and what the browser is told about the draft."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import wraps
from typing import Any, TypeVar

from django.http import HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError

from activities import access, attachments, drafts, format
from activities.format.places import steps_with_paths
from activities.models import Activity, Draft
from people.access import SignedIn, teachers_only

Body = TypeVar("Body", bound=BaseModel)


class Refused(Exception):
    """The message says why, in words for the teacher."""


def editing(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Gives the view the activity that the slug names, if this teacher may edit it."""

    @teachers_only
    @wraps(view)
    def guarded(request: SignedIn, slug: str, **kwargs: Any) -> HttpResponseBase:
        activity: Activity = get_object_or_404(access.editable_by(request.user).select_related("published"), slug=slug)
        try:
            return view(request, activity, **kwargs)
        except Refused as refusal:
            return JsonResponse({"error": str(refusal)}, status=400)
        except drafts.Conflict as conflict:
            return JsonResponse({"conflict": describe(conflict.draft)}, status=409)

    return guarded


def body(request: SignedIn, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(request.body)
    except ValidationError:
        raise Refused(_("That could not be understood. Reload the page.")) from None


def _missing_files(draft: Draft) -> Iterator[format.Problem]:
    for name in attachments.missing(draft.activity, draft.source):
        line = draft.source.count("\n", 0, max(0, draft.source.find(f"media/{name}"))) + 1
        message = _("The file %s has not been uploaded") % name
        yield format.Problem(line, 1, "warning", message, _("Add it with “Add picture or file”, or correct its name."))


def describe(draft: Draft) -> dict[str, Any]:
    reading = drafts.read(draft.source)
    published = draft.activity.published
    return {
        "revision": draft.revision,
        "source": draft.source,
        "title": drafts.title_in(draft.source) or draft.activity.title,
        "editor": str(draft.editor or ""),
        "version": published and published.number,
        "changed": drafts.has_changes(draft),
        "problems": [asdict(problem) for problem in sorted([*reading.problems, *_missing_files(draft)])],
        # None when the text is too broken to have steps.
        "steps": reading.sketch
        and [
            {
                "key": step.key,
                "title": step.title,
                "section": step.section_id,
                "section_title": reading.sketch.sections[int(path[1])].title,
                "asks": step.question is not None,
                "line": (position := reading.position(*path)) and position.line,
            }
            for path, step in steps_with_paths(reading.sketch)
        ],
    }
