"""What a teacher fills in to assign an activity, or to give one student more time."""

from typing import Any

from django import forms
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from activities.access import visible_to
from activities.models import Activity
from people.access import classes_taught_by
from people.models import Enrolment, User
from rooms.models import Assignment

# Rooms are made to fit these, so they stay as they are once a student has begun.
FIXED_ONCE_BEGUN = ("school_class", "mode", "group_size")


class MomentField(forms.DateTimeField):
    """A date and time in the site's time zone."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> Any:
        moment = super().to_python(value)
        if moment and not 2000 <= moment.year <= 2200:
            raise forms.ValidationError(_("Check the year: write all four digits."))
        return moment


class ExtensionForm(forms.Form):
    due = MomentField(required=False)


class AssignmentForm(forms.Form):
    activity: forms.Field = forms.ModelChoiceField(
        None, label=_("Activity"), to_field_name="slug", empty_label=_("Choose one")
    )
    school_class: forms.Field = forms.ModelChoiceField(
        None, label=_("Class"), required=False, empty_label=_("No class: anyone with the link")
    )
    only_some = forms.BooleanField(label=_("Only some of the class"), required=False)
    students: forms.Field = forms.ModelMultipleChoiceField(
        None, label=_("Students"), required=False, widget=forms.CheckboxSelectMultiple
    )
    mode = forms.ChoiceField(choices=Assignment.Mode.choices, widget=forms.RadioSelect, initial=Assignment.Mode.OWN)
    group_size = forms.IntegerField(
        label=_("Students in each group"),
        help_text=_("Groups fill as students arrive. Leave it empty for one room."),
        min_value=2,
        max_value=200,
        required=False,
    )
    opens = MomentField(label=_("Opens"), help_text=_("Empty for now."), required=False)
    due = MomentField(label=_("Due"), help_text=_("Empty for no due date."), required=False)
    refuse_late = forms.BooleanField(label=_("Refuse late work, instead of marking it as late"), required=False)
    pass_mark = forms.IntegerField(
        label=_("Pass mark (%)"), help_text=_("Empty for none."), min_value=0, max_value=100, required=False
    )
    runs_allowed = forms.IntegerField(
        label=_("Runs allowed"), help_text=_("Empty for any number."), min_value=1, max_value=100, required=False
    )
    counting = forms.ChoiceField(
        label=_("The run that counts"), help_text=_("Among finished runs."), choices=Assignment.Counting.choices
    )
    model_chat = forms.BooleanField(label=_("Students may talk to a model freely"), required=False)

    def __init__(self, teacher: User, assignment: Assignment | None, data: Any, initial: dict[str, Any]) -> None:
        if assignment:
            saved = forms.model_to_dict(assignment)
            initial = saved | {"activity": assignment.activity.slug, "only_some": not assignment.whole_class} | initial
        super().__init__(data, initial=initial, label_suffix="")
        self.begun = bool(assignment and assignment.rooms.exists())
        for name in FIXED_ONCE_BEGUN:
            self.fields[name].disabled = self.begun
        if assignment and assignment.offerings.exists():  # The class's course needs it.
            self.fields["school_class"].disabled = True
        self.fields["activity"].disabled = assignment is not None

        if assignment:
            activities = Activity.objects.filter(pk=assignment.activity_id)
        else:
            activities = visible_to(teacher).filter(archived=False, published__isnull=False)
        current = Q(archived=False) | Q(pk=assignment.school_class_id if assignment else None)
        classes = classes_taught_by(teacher).filter(current)
        chosen = str(self["school_class"].value())
        enrolled = Enrolment.objects.filter(
            school_class__in=classes.filter(pk=chosen) if chosen.isdecimal() and len(chosen) < 10 else [],
            status=Enrolment.Status.ACTIVE,
        )
        fields: dict[str, Any] = self.fields
        fields["activity"].queryset = activities.order_by(Lower("title"))
        fields["school_class"].queryset = classes.order_by(Lower("name"))
        fields["students"].queryset = User.objects.filter(pk__in=enrolled.values("student")).order_by(Lower("name"))

    def clean(self) -> dict[str, Any]:
        """Gives an assignment's own fields, less whatever the chosen class and mode have no use for."""
        terms = self.cleaned_data
        if terms.get("opens") and terms.get("due") and terms["due"] <= terms["opens"]:
            self.add_error("due", _("The due date must come after the opening date."))
        if terms["refuse_late"] and not terms.get("due") and "due" not in self.errors:
            self.add_error("due", _("Give a due date, or do not refuse late work."))
        terms["whole_class"] = not (terms.pop("only_some") and terms.get("school_class"))
        if terms["whole_class"]:
            terms["students"] = []
        elif not terms.get("students") and "students" not in self.errors:
            self.add_error("students", _("Choose at least one student."))
        if terms.get("mode") != Assignment.Mode.TOGETHER:
            terms["group_size"] = None
        if terms.get("mode") != Assignment.Mode.OWN:
            terms["runs_allowed"] = None
        return terms
