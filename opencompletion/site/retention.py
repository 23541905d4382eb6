"""Setting the retention period. A period is saved only after its administrator has seen what it would remove."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from people import audit
from people.access import SignedIn, administrators_only
from people.models import SiteSettings
from rooms.safety import retention


class RetentionForm(forms.ModelForm):
    class Meta:
        model = SiteSettings
        fields = ("retention_months",)


@administrators_only
@require_POST
def set_retention(request: SignedIn) -> HttpResponse:
    form = RetentionForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("Nothing was saved. Choose a period from the list."))
        return redirect("settings")
    months = form.cleaned_data["retention_months"]
    if months and "confirmed" not in request.POST:
        page = {"chosen": form.instance, "since": retention.cutoff(months), "going": retention.forecast(months)}
        return render(request, "site/retention.html", page)
    with transaction.atomic():
        before = SiteSettings.objects.select_for_update().get_or_create(pk=1)[0].retention_months
        if months != before:
            SiteSettings.objects.filter(pk=1).update(retention_months=months)
            detail = f"months: {before or '∞'} → {months or '∞'}"
            audit.record(request.user, gettext_noop("Changed the retention period"), detail=detail)
    messages.success(request, _("Saved."))
    return redirect("settings")
