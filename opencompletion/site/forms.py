"""The settings page's forms. A stored secret is never shown, and never follows a changed address."""

from typing import Any
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from people.models import SiteSettings

RETYPE = _("The address has changed, so type this again, or tick the box below.")


def secret_field(label: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, required=False, max_length=1000, widget=widget)


class SecretForm(forms.Form):
    secret_name: str

    def hold(self, secret: str, forget: Any) -> None:
        self.held = secret
        if secret:
            self.fields[self.secret_name].help_text = _("One is stored. Leave this empty to keep it.")
            self.fields["forget"] = forms.BooleanField(label=forget, required=False)

    def settle_secret(self, moved: bool) -> None:
        if self.errors or self.cleaned_data[self.secret_name] or self.cleaned_data.get("forget"):
            return
        if self.held and moved:
            self.add_error(self.secret_name, RETYPE)
        else:
            self.cleaned_data[self.secret_name] = self.held


class EndpointForm(SecretForm):
    secret_name = "key"
    url = forms.CharField(label=_("Address"), max_length=500, help_text=_("Such as http://localhost:11434/v1"))
    name = forms.CharField(label=_("Model name"), max_length=200, help_text=_("As the server calls it."))
    key = secret_field(_("Key, if it needs one"))

    def __init__(self, data: Any, stored: dict[str, str], prefix: str) -> None:
        shown = {"url": stored.get("url"), "name": stored.get("name")}
        super().__init__(data, initial=shown, prefix=prefix, label_suffix="")
        self.hold(stored.get("key", ""), _("Forget the stored key"))

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or " " in url or not url.isprintable():
            raise forms.ValidationError(_("Give a whole address, beginning with http:// or https://."))
        if "@" in parts.netloc or parts.query:
            raise forms.ValidationError(_("Put the key in its own box, and leave out anything after a question mark."))
        return url

    def clean(self) -> None:
        self.settle_secret("url" in self.changed_data)


class EmailForm(SecretForm, forms.ModelForm):
    secret_name = "email_password"
    email_port = forms.IntegerField(label=_("Port"), min_value=1, max_value=65535)
    email_password = secret_field(_("Password"))

    class Meta:
        model = SiteSettings
        fields = ("email_host", "email_port", "email_security", "email_from", "email_user", "email_password")
        help_texts = {"email_host": _("Such as smtp.example.org. Empty turns email off.")}

    def __init__(self, data: Any, instance: SiteSettings) -> None:
        super().__init__(data, instance=instance, label_suffix="")
        self.hold(self.initial.pop("email_password"), _("Forget the stored password"))

    def clean(self) -> None:
        if not self.cleaned_data.get("email_host"):
            self.cleaned_data["email_password"] = ""
            return
        if self.cleaned_data.get("email_from") == "":
            self.add_error("email_from", _("Give the address that the site's email comes from."))
        self.settle_secret(bool({"email_host", "email_port", "email_security"} & set(self.changed_data)))


class RecipientForm(forms.Form):
    recipient = forms.EmailField(label=_("Send a test message to"), required=False)


class SchoolForm(forms.ModelForm):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones() - {"localtime"})],
    )

    class Meta:
        model = SiteSettings
        fields = ("time_zone", "help_text", "public_rooms", "student_rooms", "learning_alone", "code_network")
        widgets = {"help_text": forms.Textarea({"rows": 4, "dir": "auto"})}
        help_texts = {
            "help_text": _("Shown when a message suggests harm or bullying. Say who they can talk to."),
            "learning_alone": _("No teacher checks what the model writes for them. Teachers can always learn alone."),
            "code_network": _("Only on Unsandbox. The local sandbox never has a network."),
        }

    def __init__(self, data: Any, instance: SiteSettings) -> None:
        super().__init__(data, instance=instance, label_suffix="")
        self.initial["time_zone"] = instance.time_zone or "UTC"
        if settings.TIME_ZONE_IS_FIXED:
            del self.fields["time_zone"]
