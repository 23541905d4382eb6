"""The page of model usage and cost, with its prices and cap."""

from copy import copy
from datetime import date
from decimal import Decimal
from hashlib import sha256
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from activities.llm import costs, endpoints
from activities.models import MonthlyUsage
from opencompletion.site import usage_figures
from opencompletion.site.views import change
from people import configuration
from people.access import SignedIn, administrators_only
from people.models import SiteSettings

PARTS = {"input": _("A million tokens in"), "output": _("A million tokens out"), "picture": _("Each picture")}


class PricesForm(forms.ModelForm):
    monthly_cap = forms.DecimalField(
        label=_("Monthly cap"),
        help_text=_("At the cap, drafting, the tutor, chat and proposals stop. Grading goes on. Empty means no cap."),
        required=False,
        min_value=0,
        max_digits=12,
        decimal_places=2,
    )

    class Meta:
        model = SiteSettings
        fields = ("currency", "monthly_cap")

    def __init__(self, data: Any, stored: SiteSettings) -> None:
        super().__init__(data, instance=copy(stored), label_suffix="")
        self.names: dict[str, dict[str, str]] = {}
        for model, parts in sorted(_paid_for().items()):
            # Named after the model, since the list may change while the page is open.
            stem = sha256(model.encode()).hexdigest()[:12]
            self.names[model] = {part: f"{part}-{stem}" for part in PARTS if part in parts}
            for part, name in self.names[model].items():
                self.fields[name] = forms.DecimalField(
                    label=PARTS[part], required=False, min_value=0, max_digits=12, decimal_places=6
                )
                self.initial[name] = stored.model_prices.get(model, {}).get(part)

    def by_model(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(model, [self[name] for name in names.values()]) for model, names in self.names.items()]

    def changes(self) -> dict[str, Any]:
        prices = dict(self.instance.model_prices)
        for model, names in self.names.items():
            if any(name in self.data for name in names.values()):
                given = {part: self.cleaned_data[name] for part, name in names.items()}
                prices[model] = {part: f"{price:f}" for part, price in given.items() if price is not None}
        kept = {model: price for model, price in prices.items() if price}
        return {"model_prices": kept} | {name: self.cleaned_data[name] for name in self.Meta.fields}


def _paid_for() -> dict[str, set[str]]:
    """What can have a price, for each model that is set up or has been used. The built-in one is free."""
    used = set(MonthlyUsage.objects.values_list("model", "purpose").distinct())
    used = {(model, purpose) for model, purpose in used if model != (settings.BUILTIN_MODEL or "built-in")}
    used |= {(server["name"], "chat") for server in endpoints.outside().values()}
    used |= {(model, "draw") for model in settings.IMAGE_MODELS.values() if model}
    parts: dict[str, set[str]] = {}
    for model, purpose in used:
        parts.setdefault(model, set()).update(["picture"] if purpose == "draw" else ["input", "output"])
    return parts


@administrators_only
def usage_page(request: SignedIn) -> HttpResponse:
    configuration.refresh()
    stored, now = SiteSettings.load(), costs.this_month()
    month = _month(request.GET.get("month")) or now
    form = PricesForm(request.POST if request.method == "POST" else None, stored)
    if form.is_valid():
        change(request.user, "usage", form.changes())
        messages.success(request, _("Saved."))
        return redirect(request.get_full_path())
    months = usage_figures.by_month(now)
    spent, cap = months[-1].cost, stored.monthly_cap
    if month not in [total.name for total in months]:
        months = usage_figures.by_month(month)
    models = usage_figures.by_model(month)
    classes = usage_figures.by_class(month)
    page = {
        "form": form,
        "currency": stored.currency,
        "cap": cap,
        "spent": spent,
        "capped": cap is not None and spent >= cap,
        "cap_percent": int(min(spent / cap, Decimal(1)) * 100) if cap else 100,
        "month": month,
        "choices": sorted({now, month, *MonthlyUsage.objects.values_list("month", flat=True).distinct()}, reverse=True),
        "months": months,
        "by_cost": any(total.cost for total in months),
        "total": next(total for total in months if total.name == month),
        "unpriced": [each.name for each in models if each.name in form.names and not costs.price_of(each.name)],
        "by_class": classes,
        "tables": [
            (_("By purpose"), _("Purpose"), usage_figures.by_purpose(month)),
            (_("By class"), _("Class"), classes),
            (_("By model"), _("Model"), models),
        ],
    }
    return render(request, "site/usage.html", page)


def _month(typed: str | None) -> date | None:
    if not typed:
        return None
    try:
        month = date.fromisoformat(f"{typed}-01")
    except ValueError:
        raise Http404 from None
    if month.year < 2000:
        raise Http404
    return month
