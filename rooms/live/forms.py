"""What the dashboard and the projector send."""

from django import forms
from django.utils.translation import gettext_lazy as _

from activities.engine import LONGEST_ANSWER

LONGEST_MESSAGE = 2_000


def _number(required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**31 - 1, required=required)


class PauseForm(forms.Form):
    paused = forms.BooleanField(required=False)


class StudentForm(forms.Form):
    student = _number()


class MessageForm(forms.Form):
    student = _number(required=False)
    text = forms.CharField(max_length=LONGEST_MESSAGE, error_messages={"required": _("Type a message first.")})


class MoveOnForm(forms.Form):
    student = _number(required=False)
    step = forms.UUIDField()


class LeadForm(forms.Form):
    run = _number()
    revision = _number()
    do = forms.ChoiceField(choices=[(d, d) for d in ["reveal", "hide", "majority", "again", "skip"]], required=False)
    bucket = forms.CharField(required=False, strip=False)
    words = forms.CharField(required=False, max_length=LONGEST_ANSWER)
