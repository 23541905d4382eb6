"""The list of courses, a course's page, and what is done to a course as a whole."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, ProtectedError, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from activities import access as activities
from mastery import access, checking, drafts, publishing
from mastery.contents import contents_of
from mastery.definition import Outline
from mastery.models import Course, Evidence, Skill
from mastery.studio import picture
from mastery.studio.editing import editable, revision_seen
from mastery.studio.forms import DetailsForm
from people import audit
from people.access import SignedIn, teachers_only

PAGE = 30


@teachers_only
def courses(request: SignedIn) -> HttpResponse:
    found = access.visible_to(request.user).select_related("published", "owner")
    found = found.annotate(skill_count=Count("skills", filter=Q(skills__archived=False)))
    page = Paginator(found.order_by("archived", "-created", "pk"), PAGE).get_page(request.GET.get("page"))
    return render(request, "courses/list.html", {"page": page})


@teachers_only
def new(request: SignedIn) -> HttpResponse:
    form = DetailsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with transaction.atomic():
            made = publishing.create(Outline(**form.cleaned_data), request.user)
            audit.record(request.user, gettext_noop("Made a course"), detail=made.title)
        return redirect(made)
    return render(request, "courses/details.html", {"form": form})


@teachers_only
def course(request: SignedIn, slug: str) -> HttpResponse:
    found = get_object_or_404(access.visible_to(request.user).select_related("published"), slug=slug)
    may_edit = access.editable_by(request.user).filter(pk=found.pk).exists()
    published = Outline.model_validate(found.published.outline) if found.published else None
    written = published if published and not may_edit else drafts.of(found)
    contents = contents_of(written)
    outline = contents.outline
    names = {skill.id: skill.name for skill in outline.skills}
    visible = activities.visible_to(request.user).filter(slug__in=[entry.slug for entry in outline.activities])
    context = {
        "course": found,
        "outline": outline,
        "editable": may_edit,
        "changes": list(drafts.changes(published, written)) if published else [],
        "errors": list(checking.errors(contents)),
        "warnings": list(checking.warnings(contents)),
        "skills": [
            {
                "entry": skill,
                "criticality": Skill.Criticality(skill.criticality).label,
                "questions": len(contents.items[skill.id]),
                "after": [names[key] for key in skill.prerequisites],
            }
            for skill in outline.skills
        ],
        "parts": [(entry, contents.activities.get(entry.id)) for entry in outline.activities],
        "visible": set(visible.values_list("slug", flat=True)),
        "picture": picture.of(outline),
        "in_use": _in_use(found),
    }
    return render(request, "courses/course.html", context)


@teachers_only
@require_POST
def publish(request: SignedIn, slug: str) -> HttpResponse:
    try:
        with transaction.atomic():
            # PostgreSQL cannot lock an owner who may be missing.
            held = access.editable_by(request.user).select_for_update(of=["self"], no_key=True)
            found = get_object_or_404(held, slug=slug)
            if found.revision != revision_seen(request):
                raise drafts.Stale
            version = publishing.publish(found, request.user)
    except publishing.InvalidCourse as invalid:
        messages.error(request, _("It was not published. %s") % invalid.errors[0])
    else:
        messages.success(request, _("Version %d is published.") % version.number)
    return redirect("course", slug)


@teachers_only
@require_POST
@transaction.atomic
def archive(request: SignedIn, slug: str) -> HttpResponse:
    found = editable(request, slug)
    found.archived = "remove" not in request.POST
    found.save(update_fields=["archived"])
    action = gettext_noop("Archived a course") if found.archived else gettext_noop("Unarchived a course")
    audit.record(request.user, action, detail=found.title)
    return redirect(found)


@teachers_only
@require_POST
def delete(request: SignedIn, slug: str) -> HttpResponse:
    found = editable(request, slug)
    try:
        with transaction.atomic():
            if _in_use(found):
                raise ProtectedError(found.title, set())
            audit.record(request.user, gettext_noop("Deleted a course"), detail=found.title)
            found.delete()
    except ProtectedError:
        messages.error(request, _("This course has been set for a class, so it cannot be deleted. Archive it."))
        return redirect("course", slug)
    messages.success(request, _("“%s” is deleted. Its activities are kept.") % found.title)
    return redirect("courses")


def _in_use(found: Course) -> bool:
    return found.offerings.exists() or Evidence.objects.filter(skill__course=found).exists()
