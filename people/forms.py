from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.utils.translation import gettext_lazy as _

from people.models import User


class FirstAdministratorForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("username",)
        field_classes = {"username": UsernameField}
        help_texts = {"username": ""}


class NameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=80, **options)

    def clean(self, value: Any) -> str:
        name = " ".join(super().clean(value).split())
        if not any(letter.isalnum() for letter in name) or any(letter < " " for letter in name):
            raise forms.ValidationError(_("Write the name in letters."))
        return name


class GuestForm(forms.Form):
    name = NameField(
        label=_("Your name"),
        help_text=_("The name that your teacher knows you by."),
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )
