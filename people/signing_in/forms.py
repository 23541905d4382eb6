from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UsernameField
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from people import throttle
from people.models import User

KNOWN_BROWSER = "signed_in_before"


class PasswordForm(forms.Form):
    username = UsernameField(label=_("Username"), max_length=254, widget=forms.TextInput({"autofocus": True}))
    password = forms.CharField(
        label=_("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def user(self, request: HttpRequest) -> User | None:
        typed = self.cleaned_data["username"]
        alike = list(User.objects.filter(username__iexact=typed).values_list("username", flat=True)[:2])
        username = alike[0] if len(alike) == 1 else typed
        # The owner's usual browser has its own allowance, so a student's guesses cannot lock a teacher out.
        known = request.get_signed_cookie(KNOWN_BROWSER, None, salt=username)
        user = throttle.guess(
            request,
            lambda: authenticate(request, username=username, password=self.cleaned_data["password"]),
            account=f"{'known' if known else 'password'} {username.lower()}",
        )
        if not user:
            self.add_error(None, _("That username and password do not match. Check them and try again."))
        return user


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Your personal code"),
        help_text=_("It is on your card, or your teacher can give you one."),
        max_length=300,
        widget=forms.TextInput(
            {"autofocus": True, "autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )


class EmailForm(forms.Form):
    email = forms.EmailField(
        label=_("Email address"), widget=forms.EmailInput({"autofocus": True, "autocomplete": "email"})
    )


class EmailedCodeForm(forms.Form):
    code = forms.CharField(
        label=_("The code in the email"),
        max_length=40,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "one-time-code", "inputmode": "numeric"}),
    )


class FirstPasswordForm(SetPasswordForm):
    """For somebody with no password, or who has just signed in with a code."""

    username = UsernameField(label=_("Username"), max_length=150, validators=[User.username_validator])
    field_order = ["username"]

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        made_up = user.username.startswith(("guest-", "student-"))
        super().__init__(user, *args, initial={"username": "" if made_up else user.username}, **kwargs)

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if username != self.user.username and User.objects.filter(username__iexact=username).exclude(pk=self.user.pk):
            raise forms.ValidationError(_("Somebody has that username. Choose another."))
        return username

    def save(self, commit: bool = True) -> User:
        self.user.username, self.user.is_guest = self.cleaned_data["username"], False
        return super().save(commit)


class ChangePasswordForm(PasswordChangeForm):
    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        self.request = request
        super().__init__(request.user, *args, **kwargs)

    def clean_old_password(self) -> str:
        typed: str = self.cleaned_data["old_password"]
        if not throttle.guess(self.request, lambda: self.user.check_password(typed), f"change {self.user.pk}"):
            raise forms.ValidationError(self.error_messages["password_incorrect"])
        return typed
