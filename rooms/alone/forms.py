from django import forms
from django.utils.translation import gettext_lazy as _

from rooms.models import Goal

LEVELS = [
    ("", _("I would rather not say")),
    ("novice", _("It is new to me")),
    ("neutral", _("I know some of it")),
    ("advanced", _("I know it well")),
]


class GoalForm(forms.Form):
    text = forms.CharField(
        label=_("What do you want to learn?"),
        help_text=_("A topic in a few words, such as “adding fractions”. Leave out anything about yourself."),
        min_length=3,
        max_length=Goal._meta.get_field("text").max_length,
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
    )
    level = forms.ChoiceField(label=_("How much do you know already?"), choices=LEVELS, required=False)

    def clean_text(self) -> str:
        return " ".join(self.cleaned_data["text"].split())
