from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from activities import format


class SourceForm(forms.Form):
    file = forms.FileField(label=_("Upload a YAML file"), required=False)
    source = forms.CharField(
        label=_("Or paste the YAML"),
        required=False,
        strip=False,
        widget=forms.Textarea({"class": "code", "rows": 16, "spellcheck": "false"}),
    )

    def clean(self) -> dict[str, Any]:
        if upload := self.cleaned_data.get("file"):
            try:
                return {"source": format.decode(upload.read(format.MAX_BYTES + 1))}
            except format.UnreadableFile as error:
                raise forms.ValidationError({"file": str(error)}) from None
        if not self.errors and not self.cleaned_data["source"].strip():
            raise forms.ValidationError(_("Choose a file, or paste its text."))
        # A browser sends every line end in a text box as CRLF.
        return {"source": self.cleaned_data.get("source", "").replace("\r\n", "\n")}
