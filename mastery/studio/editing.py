"""The pages that change a course's draft."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from activities import access as activities
from mastery import access, drafts
from mastery.contents import contents_of
from mastery.definition import Outline
from mastery.models import Course
from mastery.publishing import InvalidCourse
from mastery.studio.forms import DetailsForm, PartForm, SkillForm
from people.access import SignedIn, teachers_only

QUESTIONS_A_PAGE = 25
ACTIVITIES_A_PAGE = 50


def editable(request: SignedIn, slug: str) -> Course:
    return get_object_or_404(access.editable_by(request.user), slug=slug)


def revision_seen(request: SignedIn) -> int:
    try:
        return forms.IntegerField(min_value=0, max_value=2**30).clean(request.POST.get("revision"))
    except forms.ValidationError:
        raise drafts.Stale from None


def _posted(request: SignedIn) -> Any:
    return request.POST if request.method == "POST" else None


def _saved(request: SignedIn, course: Course, outline: Outline) -> bool:
    try:
        drafts.save(course, outline, revision_seen(request))
    except InvalidCourse as invalid:
        for error in invalid.errors:
            messages.error(request, error)
        return False
    return True


def _position(entries: list[Any], key: str | None) -> int:
    try:
        return [entry.id for entry in entries].index(key)
    except ValueError:
        raise Http404 from None


@teachers_only
def details(request: SignedIn, slug: str) -> HttpResponse:
    course = editable(request, slug)
    form = DetailsForm(_posted(request), initial=course.draft)
    if form.is_valid() and _saved(request, course, drafts.of(course).model_copy(update=form.cleaned_data)):
        return redirect(course)
    return render(request, "courses/details.html", {"course": course, "form": form})


@teachers_only
def skill(request: SignedIn, slug: str) -> HttpResponse:
    """The skill's id is in the query, since it may hold any character. Without one, this adds a skill."""
    course = editable(request, slug)
    contents = contents_of(drafts.of(course))
    outline, key = contents.outline, request.GET.get("id")
    at = _position(outline.skills, key) if key else len(outline.skills)
    entry, items = (outline.skills[at], contents.items[key]) if key else (None, [])
    form = SkillForm(_posted(request), outline, entry)
    changed = None
    if key and not items and "remove" in request.POST:
        changed = drafts.without_skills(outline, {key})
    elif form.is_valid():
        changed = outline.model_copy(update={"skills": [*outline.skills[:at], form.entry(), *outline.skills[at + 1 :]]})
    if changed and _saved(request, course, changed):
        return redirect(course)
    return render(request, "courses/skill.html", {"course": course, "form": form, "skill": entry, "items": items})


@teachers_only
def add(request: SignedIn, slug: str) -> HttpResponse:
    course = editable(request, slug)
    outline, search = drafts.of(course), request.GET.get("q", "").replace("\0", "").strip()
    offered = activities.visible_to(request.user).filter(published__isnull=False, archived=False)
    offered = offered.exclude(slug__in=[entry.slug for entry in outline.activities]).order_by("title", "pk")
    ticked = request.POST.getlist("activity")
    if request.method == "POST":
        try:
            chosen = forms.ModelMultipleChoiceField(offered, to_field_name="slug").clean(ticked)
        except forms.ValidationError:
            messages.error(request, _("Tick one or more activities from the list."))
        else:
            if _saved(request, course, drafts.with_activities(outline, chosen)):
                return redirect(course)
    page = Paginator(offered.filter(title__icontains=search), ACTIVITIES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "courses/add.html", {"course": course, "page": page, "search": search, "ticked": ticked})


@teachers_only
def part(request: SignedIn, slug: str) -> HttpResponse:
    course = editable(request, slug)
    outline = drafts.of(course)
    at = _position(outline.activities, request.GET.get("id"))
    entry = outline.activities[at]
    contents = contents_of(outline.model_copy(update={"activities": [entry]}))
    # Buckets are an answer key, and the activity's owner may have stopped sharing it.
    visible = activities.visible_to(request.user).filter(slug=entry.slug).exists()
    questions = contents.questions.get(entry.id, []) if visible else []
    page = Paginator(questions, QUESTIONS_A_PAGE).get_page(request.GET.get("page"))
    form = PartForm(_posted(request), entry, list(page))
    if form.is_valid():
        outline.activities[at] = form.entry()
        if _saved(request, course, outline):
            if page.has_other_pages():
                messages.success(request, _("This page is saved."))
                return redirect(request.get_full_path())
            return redirect(course)
    names = {each.id: each.name for each in contents.outline.skills}
    context = {
        "course": course,
        "activity": contents.activities.get(entry.id) or entry.slug,
        "visible": visible,
        "form": form,
        "page": page,
        "rows": [(question, names.get(question.skill), fields) for question, fields in form.rows()],
    }
    return render(request, "courses/part.html", context)


@teachers_only
@require_POST
def arrange(request: SignedIn, slug: str) -> HttpResponse:
    """Moves or removes an activity. The button that was pressed has its id as a value."""
    course = editable(request, slug)
    outline = drafts.of(course)
    way = next((way for way in ("up", "down") if way in request.POST), "remove")
    key, entries = request.POST.get(way, ""), outline.activities
    if key not in [entry.id for entry in entries]:
        messages.error(request, _("That activity is no longer in the course."))
        return redirect(course)
    at = _position(entries, key)
    if way == "remove":
        outline = drafts.without_activity(outline, key)
    else:
        moved = entries.pop(at)
        at = min(at + 1, len(entries)) if way == "down" else max(at - 1, 0)
        entries.insert(at, moved)
    if _saved(request, course, outline) and way != "remove":
        return redirect(f"{course.get_absolute_url()}#part-{at + 1}")
    return redirect(course)
