"""The page on which a teacher sends documents or names a topic."""

from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from activities.llm import endpoints
from mastery.drafting.asking import model
from mastery.drafting.brief import LONGEST_TOPIC, Brief
from mastery.sources import limits, reading
from mastery.sources.documents import Document, Excerpt, Unreadable
from people import audit
from people.access import SignedIn, teachers_only
from rooms.access import Refused
from rooms.drafting import starting

MOST_FILES = 10
MOST_CHARACTERS = 4_000_000
KINDS = [
    ("mix", _("A mix")),
    ("explanation", _("An explanation")),
    ("exercise", _("An exercise")),
    ("chart", _("A chart")),
]
DENSITIES = [(1, _("1: the bare essentials")), (2, "2"), (3, _("3: a usual lesson")), (4, "4"), (5, _("5: in depth"))]
LEARNERS = [("novice", _("New to the subject")), ("neutral", _("Mixed")), ("advanced", _("Advanced"))]


class BriefForm(forms.Form):
    topic = forms.CharField(
        label=_("Topic"),
        help_text=_("With documents, say what to concentrate on. With none, the model writes from memory."),
        max_length=LONGEST_TOPIC,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    kind = forms.ChoiceField(label=_("Each activity is"), choices=[("auto", _("Whatever suits")), *KINDS])
    density = forms.TypedChoiceField(label=_("Density"), choices=DENSITIES, coerce=int, initial=3)
    learners = forms.ChoiceField(label=_("The learners are"), choices=LEARNERS, initial="neutral")


def _sealed(document: Document) -> str:
    """A browser will not choose files again for the teacher, so those that were read go back in the form."""
    return signing.dumps(asdict(document), salt=__name__, compress=True)


def _unsealed(sealed: str) -> Document:
    fields = signing.loads(sealed, salt=__name__)
    return Document(**fields | {"passages": [Excerpt(**passage) for passage in fields["passages"]]})


def _documents(kept: list[str], files: list[UploadedFile]) -> tuple[list[Document], list[str]]:
    documents, faults = {}, []
    for sealed in kept:
        try:
            document = _unsealed(sealed)
            documents[document.name] = document
        except signing.BadSignature:
            faults.append(gettext("A document was lost on the way. Choose it again."))
    for file in files:
        name = file.name or ""
        try:
            if len(documents) >= MOST_FILES:
                raise Unreadable(gettext("A course is drafted from at most %d files.") % MOST_FILES)
            document = reading.read(name, file.read((limits.MAX_MEGABYTES << 20) + 1))
            if documents.get(document.name, document) != document:
                raise Unreadable(gettext("Another file has the same name. Rename it."))
            if _characters([*documents.values(), document]) > MOST_CHARACTERS:
                raise Unreadable(gettext("With this file there is too much text for one course."))
            documents[document.name] = document
        except Unreadable as fault:
            faults.append(str(fault) if name in str(fault) else f"{name}: {fault}")
    return list(documents.values()), faults


def _characters(documents: list[Document]) -> int:
    return sum(len(passage.text) for document in documents for passage in document.passages)


def destination() -> dict[str, Any]:
    """Where the text goes. A host's name is shown, and never the rest of its address, which may hold a secret."""
    used = dict.fromkeys([model(), model(heavy=True), endpoints.resolve(endpoints.DEFAULT)])  # The last grades.
    return {"outside": [(each.model, urlsplit(each.url).hostname) for each in used if not each.builtin]}


@teachers_only
def new(request: SignedIn) -> HttpResponse:
    form = BriefForm(request.POST if request.method == "POST" else None, label_suffix="")
    documents, faults = _documents(request.POST.getlist("kept"), request.FILES.getlist("files"))
    if form.is_valid() and not faults:
        try:
            if not documents and not form.cleaned_data["topic"]:
                raise Refused(gettext("Choose a document, or name a topic."))
            drafting = starting.begin(request.user, documents, Brief(**form.cleaned_data))
        except Refused as refusal:
            faults.append(str(refusal))
        else:
            audit.record(request.user, gettext_noop("Began drafting a course"), detail=drafting.course.title)
            return redirect(drafting)
    shown = {
        "form": form,
        "faults": faults,
        "kept": [(document, _sealed(document)) for document in documents],
        "most_files": MOST_FILES,
        "megabytes": limits.MAX_MEGABYTES,
        "suffixes": ",".join(reading.SUFFIXES),
    }
    return render(request, "drafting/new.html", shown | destination())
