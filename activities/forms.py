from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from activities.models import Activity
from activities.studio.parcels import MOST_FILES
from people.models import Role, User


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFiles(forms.Field):
    widget = SeveralFilesInput({"data-most": MOST_FILES})

    def to_python(self, value: list[UploadedFile] | None) -> list[UploadedFile]:
        return value or []


class FilesForm(forms.Form):
    file = SeveralFiles(label=_("Upload files"), required=False)
    source = forms.CharField(
        label=_("Or paste the YAML"),
        required=False,
        strip=False,
        widget=forms.Textarea({"class": "code", "rows": 6, "spellcheck": "false"}),
    )

    def clean_source(self) -> str:
        source = self.cleaned_data["source"]
        # A browser sends every line end in a text box as CRLF.
        return source.replace("\r\n", "\n") if source.strip() else ""

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError(_("Choose a file, or paste its text."))


class TitleForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200, widget=forms.TextInput({"autofocus": True}))


class Colleague(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.name} ({obj.username})" if obj.name else obj.username


class ColleagueForm(forms.Form):
    colleague = Colleague(None, label=_("Share with a colleague"), empty_label=_("Choose…"))

    def __init__(self, activity: Activity, data: Any = None) -> None:
        super().__init__(data)
        teachers = User.objects.filter(role__in=[Role.TEACHER, Role.ADMINISTRATOR], is_active=True).exclude(
            activities=activity
        )
        sharers = User.objects.filter(pk__in=activity.shared_with.values("pk"))
        self.offered = teachers.exclude(pk__in=sharers).order_by("name", "username")
        field = self.fields["colleague"]
        assert isinstance(field, Colleague)
        # Somebody who has stopped teaching can still be removed.
        field.queryset = teachers | sharers if self.is_bound else self.offered
