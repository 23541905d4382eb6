from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from people.models import SchoolClass, SiteSettings, User
from rooms.access import Seat, classes_of
from rooms.talking import members


class TermsForm(forms.Form):
    """It offers only what this person may choose."""

    title = forms.CharField(
        label=_("Title"), max_length=120, required=False, help_text=_("Leave it empty, and the model will name it.")
    )
    public = forms.BooleanField(label=_("Public: anyone in the school can read and join it"), required=False)
    model_chat = forms.BooleanField(label=_("Students may talk to a model"), required=False)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})
        if not SiteSettings.load().public_rooms:
            del self.fields["public"]
        if not user.teaches:
            del self.fields["model_chat"]


class NewRoomForm(TermsForm):
    field_order = ["title", "school_class"]

    def __init__(self, user: User, *args: Any, fork: bool = False, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.fields["school_class"] = forms.ModelChoiceField(
            classes_of(user).filter(archived=False).order_by("name"),
            label=_("Class"),
            required=not user.teaches,
            empty_label=_("No class") if user.teaches else None,
            help_text=_("Only people in this class can be invited, and its teachers can read the room."),
        )
        self.order_fields(self.field_order)
        if fork:
            self.fields.pop("public", None)


class InviteForm(forms.Form):
    classes = forms.ModelMultipleChoiceField(SchoolClass.objects.none(), required=False)
    people = forms.ModelMultipleChoiceField(User.objects.none(), required=False)

    def __init__(self, seat: Seat, *args: Any) -> None:
        super().__init__(*args)
        self.fields["classes"].queryset = members.invitable_classes(seat)  # type: ignore[attr-defined]
        self.fields["people"].queryset = members.invitable(seat)  # type: ignore[attr-defined]
