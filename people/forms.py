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


class GuestForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"),
        help_text=_("The name that your teacher knows you by."),
        max_length=80,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if not any(letter.isalnum() for letter in name) or any(letter < " " for letter in name):
            raise forms.ValidationError(_("Write your name in letters."))
        return name
