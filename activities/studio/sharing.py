"""Who else has an activity, and whether it is still in use. These are its owner's to change."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from activities import access
from activities.forms import ColleagueForm
from activities.models import Activity
from people.access import SignedIn, teachers_only


def _by_its_owner(change: Callable[[SignedIn, Activity], None]) -> Callable[..., HttpResponseBase]:
    """A view that makes the change, then goes back to the activity's page."""

    @teachers_only
    @require_POST
    @wraps(change)
    def view(request: SignedIn, slug: str) -> HttpResponse:
        activity = get_object_or_404(access.owned_by(request.user), slug=slug)
        change(request, activity)
        return redirect(activity)

    return view


@_by_its_owner
def share(request: SignedIn, activity: Activity) -> None:
    form = ColleagueForm(activity, request.POST)
    if not form.is_valid():
        messages.error(request, _("Choose a colleague from the list."))
    elif "remove" in request.POST:
        activity.shared_with.remove(colleague := form.cleaned_data["colleague"])
        messages.success(request, _("%s can no longer edit this activity.") % colleague)
    else:
        activity.shared_with.add(colleague := form.cleaned_data["colleague"])
        messages.success(request, _("%s can now edit and publish this activity.") % colleague)


@_by_its_owner
def library(request: SignedIn, activity: Activity) -> None:
    activity.in_library = "remove" not in request.POST
    if activity.in_library and activity.published_id is None:
        messages.error(request, _("Publish it first. The library shows only published versions."))
    else:
        activity.save(update_fields=["in_library"])
        messages.success(request, _("It is in the library.") if activity.in_library else _("It has left the library."))


@_by_its_owner
def archive(request: SignedIn, activity: Activity) -> None:
    activity.archived = "remove" not in request.POST
    activity.save(update_fields=["archived"])
    if not activity.archived:
        messages.success(request, _("It is out of the archive."))
