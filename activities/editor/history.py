"""An activity's versions: what changed between them, and going back to one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from activities import drafts
from activities.editor.differences import compare
from activities.editor.exchange import editing
from activities.models import Activity, Draft
from people.access import SignedIn

DRAFT = "draft"
PAGE = 15


def _source(draft: Draft, name: str) -> str:
    if name == DRAFT:
        return draft.source
    if not name.isdecimal() or len(name) > 9:
        raise Http404
    return get_object_or_404(draft.activity.versions, number=name).source


@editing
def history(request: SignedIn, activity: Activity) -> HttpResponse:
    draft = drafts.of(activity)
    versions = activity.versions.select_related("author").defer("source").order_by("-number")
    numbers = [str(number) for number in versions.values_list("number", flat=True)]
    changed = drafts.has_changes(draft)
    newest = [DRAFT, *numbers] if changed or len(numbers) < 2 else numbers
    after, before = request.GET.get("to", newest[0]), request.GET.get("from", newest[:2][-1])
    context = {
        "activity": activity,
        "draft": draft,
        "changed": changed,
        "versions": Paginator(versions, PAGE).get_page(request.GET.get("page")),
        "numbers": numbers,
        "before": before,
        "after": after,
        "differences": compare(_source(draft, before), _source(draft, after)),
    }
    return render(request, "editor/history.html", context)


@require_POST
@editing
def restore(request: SignedIn, activity: Activity, number: int) -> HttpResponse:
    version = get_object_or_404(activity.versions, number=number)
    draft = drafts.of(activity)
    if request.POST.get("revision") != str(draft.revision):
        messages.warning(request, _("Nothing was restored, as the draft has just changed. Look at it, then try again."))
        return redirect("history", activity.slug)
    drafts.restore(draft, version, request.user)
    messages.success(request, _("Version %(number)s is now the draft.") % {"number": number})
    return redirect("edit", activity.slug)


@editing
def download(request: SignedIn, activity: Activity, name: str) -> HttpResponse:
    source = _source(drafts.of(activity), name)
    disposition = content_disposition_header(True, f"{activity.slug}-{name}.yaml")
    return HttpResponse(source, "application/yaml; charset=utf-8", headers={"Content-Disposition": disposition})
