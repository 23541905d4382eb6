"""The filters that every report page and download takes from its address."""

from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from people.access import SignedIn, classes_reported_to
from reports.selection import FIRST_DAY, LAST_DAY, OVERDUE, STATUS_LABELS, Selection

MOST_VALUES = 60  # A roster column with more, such as a date of birth, is not offered as a filter.


def _day(label: Any) -> forms.DateField:
    limits = [MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)]
    return forms.DateField(label=label, required=False, input_formats=["%Y-%m-%d"], validators=limits)


class Filters(forms.Form):
    learner = forms.CharField(label=_("Learner"), required=False, max_length=100)
    status = forms.ChoiceField(
        label=_("Status"), required=False, choices=[*STATUS_LABELS.items(), (OVERDUE, _("overdue"))]
    )
    since = _day(_("Finished from"))
    until = _day(_("Finished until"))

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", _("The last day is before the first."))


def selected(request: SignedIn) -> tuple[Selection, list[str]]:
    """With what is wrong with the filters. A class that is not theirs to read selects nothing."""
    form = Filters(request.GET)
    errors = [f"{field.label}: {error}" for field in form for error in field.errors]
    # No slug holds a NUL, and PostgreSQL refuses even to look for one.
    named: dict[str, Any] = {
        key: request.GET.get(key, "").replace("\0", " ") for key in ("course", "activity", "roster")
    }
    selection = Selection(request.user, **named, **form.cleaned_data)
    if asked := request.GET.get("class"):
        mine = classes_reported_to(request.user).values_list("pk", flat=True)
        selection.classes = [pk for pk in mine if str(pk) == asked]
    return selection, errors


def choices(selection: Selection, request: SignedIn) -> dict[str, Any]:
    """What the filter form offers."""
    offered = Selection(request.user).offerings.values_list("course__slug", "course__title")
    rosters = {heading: values for heading, values in selection.roster_values.items() if 0 < len(values) <= MOST_VALUES}
    return {
        "selection": selection,
        "filtered": any(value for key, value in request.GET.items() if key not in ("page", "group")),
        "classes": classes_reported_to(request.user).order_by("archived", "name"),
        "courses": offered.order_by("course__title").distinct(),
        "statuses": Filters.base_fields["status"].choices,  # type: ignore[attr-defined]
        "rosters": [(heading, [(f"{heading}={each}", each) for each in values]) for heading, values in rosters.items()],
        "group_by": request.GET.get("group", ""),
    }
