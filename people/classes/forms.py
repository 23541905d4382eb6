from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from people import keeper
from people.forms import NameField
from people.models import Enrolment, Role, SchoolClass, User


class NewClassForm(forms.ModelForm):
    class Meta:
        model = SchoolClass
        fields = ("name",)


class ClassForm(forms.ModelForm):
    teachers = forms.ModelMultipleChoiceField(
        User.objects.filter(role__in=[Role.TEACHER, Role.ADMINISTRATOR])
        .exclude(username=keeper.USERNAME)
        .order_by("name", "username"),
        label=_("Teachers"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("A class needs at least one teacher.")},
    )
    reporters = forms.ModelMultipleChoiceField(
        User.objects.filter(role=Role.REPORTER).order_by("name", "username"),
        label=_("Reporting staff"),
        help_text=_("They can read and export this class's results, and change nothing."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    class Meta:
        model = SchoolClass
        fields = ("name", "joining", "teachers", "reporters")
        widgets = {"joining": forms.RadioSelect}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not User.objects.filter(role=Role.REPORTER).exists():
            del self.fields["reporters"]


class RenameForm(forms.Form):
    name = NameField(label=_("Name"))


class StudentForm(RenameForm):
    number = forms.CharField(label=_("Student number (optional)"), max_length=60, required=False)
    email = forms.EmailField(label=_("Email address (optional)"), max_length=254, required=False)

    def clean_number(self) -> str:
        number: str = self.cleaned_data["number"]
        if number and User.objects.filter(number=number).exists():
            raise forms.ValidationError(_("Somebody already has that number. Import a roster to add them by it."))
        return number


class MergeForm(forms.Form):
    into = forms.ModelChoiceField(User.objects.none(), label=_("This guest is really"))

    def __init__(self, guest: Enrolment, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        classmates = Q(enrolments__school_class=guest.school_class, enrolments__status=Enrolment.Status.ACTIVE)
        field: Any = self.fields["into"]
        field.queryset = (
            User.objects.filter(classmates, role=Role.STUDENT).exclude(pk=guest.student_id).order_by("is_guest", "name")
        )
        field.label_from_instance = lambda student: f"{student} · {student.number}" if student.number else str(student)
