"""Adding, copying and downloading activities."""

import tempfile
from dataclasses import asdict

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from activities import access, attachments, drafts, publishing
from activities.forms import FilesForm, TitleForm
from activities.starters import STARTERS
from activities.studio import intake, media, parcels, starting
from people.access import SignedIn, teachers_only


@teachers_only
def upload(request: SignedIn) -> HttpResponse:
    form = FilesForm()
    if request.method == "POST" and (form := FilesForm(request.POST, request.FILES)).is_valid():
        try:
            found, refused = intake.unpack(form.cleaned_data["file"], form.cleaned_data["source"])
        except parcels.BadParcel as error:
            form.add_error("file", str(error))
        else:
            results = refused + [intake.take(parcel, request.user) for parcel in found]
            if len(results) == 1 and results[0].published and not results[0].left_out:
                messages.success(request, _("Version %d is published.") % 1)
                return redirect("activity", results[0].slug)
            if any(result.slug for result in results):
                # A page of its own, so that going back to it from the editor does not send the files again.
                request.session["uploaded"] = [asdict(result) for result in results]
                return redirect("uploaded")
            for result in results:
                form.add_error("file", f"{result.filename}: {result.refusal}")
    context = {
        "form": form,
        "starters": STARTERS.values(),
        "to_copy": access.visible_to(request.user).filter(archived=False).order_by("-created")[:6],
        "most_files": parcels.MOST_FILES,
        "most_megabytes": parcels.MOST_BYTES // parcels.MEGABYTE,
    }
    return render(request, "activities/upload.html", context)


@teachers_only
def uploaded(request: SignedIn) -> HttpResponse:
    if not (results := request.session.get("uploaded")):
        return redirect("upload")
    published = sum(result["published"] for result in results)
    refused = sum(not result["slug"] for result in results)
    context = {
        "results": sorted(results, key=lambda result: (result["published"], not result["left_out"])),
        "published": published,
        "refused": refused,
        "drafts": len(results) - published - refused,
    }
    return render(request, "activities/uploaded.html", context)


@teachers_only
def revise(request: SignedIn, slug: str) -> HttpResponse:
    """A new version from a file, for those who edit elsewhere."""
    activity = get_object_or_404(access.editable_by(request.user), slug=slug)
    form, problems = FilesForm(), []
    if request.method == "POST" and (form := FilesForm(request.POST, request.FILES)).is_valid():
        try:
            found, refused = intake.unpack(form.cleaned_data["file"], form.cleaned_data["source"])
            if refused or len(found) != 1:
                raise parcels.BadParcel(refused[0].refusal if refused else _("Give one activity: a file or its text."))
            source = intake.text_of(found[0].file)
            version = publishing.publish(source, owner=request.user, activity=activity)
        except parcels.BadParcel as error:
            form.add_error("file", str(error))
        except publishing.InvalidActivity as invalid:
            # The text comes back in the box, and the draft is left alone.
            form, problems = FilesForm(initial={"source": source}), intake.with_lines(invalid.reading.errors, source)
        else:
            messages.success(request, _("Version %d is published.") % version.number)
            for reason in media.attach(activity, found[0], source):
                messages.warning(request, reason)
            return redirect(activity)
    return render(request, "activities/revise.html", {"form": form, "activity": activity, "problems": problems})


@teachers_only
def start(request: SignedIn, key: str) -> HttpResponse:
    if (starter := STARTERS.get(key)) is None:
        raise Http404
    form = TitleForm(request.POST or None, initial={"title": drafts.title_in(starter.source)})
    if form.is_valid():
        return redirect("edit", starting.from_source(starter.source, form.cleaned_data["title"], request.user).slug)
    return render(request, "activities/name.html", {"form": form, "starter": starter})


@teachers_only
def copy(request: SignedIn, slug: str) -> HttpResponse:
    activity = get_object_or_404(access.visible_to(request.user), slug=slug)
    form = TitleForm(request.POST or None, initial={"title": _("Copy of %s") % activity.title[:180]})
    if form.is_valid():
        return redirect("edit", starting.copy(activity, form.cleaned_data["title"], request.user).slug)
    return render(request, "activities/name.html", {"form": form, "original": activity})


@teachers_only
def download(request: SignedIn, slug: str) -> HttpResponseBase:
    activity = get_object_or_404(access.visible_to(request.user), slug=slug)
    if activity.published and "draft" not in request.GET:
        source = activity.published.source
    else:
        source = drafts.of(get_object_or_404(access.editable_by(request.user), slug=slug)).source
    if attachments.used_in(activity, source):
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        media.write_zip(file, activity, source)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=f"{slug}.zip")
    headers = {"Content-Disposition": content_disposition_header(True, f"{slug}.yaml")}
    return HttpResponse(source, content_type="application/yaml; charset=utf-8", headers=headers)
