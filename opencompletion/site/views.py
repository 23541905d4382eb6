"""The settings page. Each of its forms posts the name of its `part`."""

from copy import copy
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.debug import sensitive_post_parameters

from activities.llm import endpoints
from opencompletion.site.forms import EmailForm, EndpointForm, RecipientForm, SchoolForm
from opencompletion.site.retention import RetentionForm
from people import audit, configuration, mail, signals
from people.access import SignedIn, administrators_only
from people.models import SiteSettings, User
from rooms.models import Membership


@sensitive_post_parameters()
@administrators_only
def settings_page(request: SignedIn) -> HttpResponse:
    configuration.refresh()
    stored, part = SiteSettings.load(), request.POST.get("part", "")
    taken = endpoints.outside()
    spare = next(name for number in count(1) if (name := f"MODEL_{number}") not in taken)

    def data(name: str) -> Any:
        return request.POST if part == name else None

    forms: dict[str, Any] = {"school": SchoolForm(data("school"), copy(stored))}
    if not mail.set_by_environment():
        forms["email"] = EmailForm(data("email"), copy(stored))
    for name in {*stored.endpoints, spare} - set(settings.MODELS):
        forms[name] = EndpointForm(data(name), stored.endpoints.get(name, {}), prefix=name)
    recipient = RecipientForm(data("email"), initial={"recipient": request.user.email}, label_suffix="")
    if request.method == "POST" and _act(request, part, forms.get(part), recipient):
        return redirect("settings")
    models = [
        {"name": name, "model": one.model, "host": urlsplit(one.url).hostname, "form": forms.get(name)}
        for name, one in endpoints.configured().items()
        if not one.builtin
    ]
    page = {"models": models, "spare": spare, "adding": forms[spare], "forms": forms, "recipient": recipient}
    page["retention"] = RetentionForm(instance=stored, label_suffix="")
    return render(request, "site/settings.html", page | {"mail_host": settings.EMAIL_HOST, "zone": settings.TIME_ZONE})


def _act(request: SignedIn, part: str, form: Any, recipient: RecipientForm) -> bool:
    """False if a form has errors to show. What the environment sets has no form, and can only be tested."""
    if part == "email" and not recipient.is_valid():
        return False
    if "remove" in request.POST and isinstance(form, EndpointForm):
        change_endpoint(request.user, part, None)
        messages.success(request, _("%s was removed.") % part)
        return True
    if form:
        if not form.is_valid():
            return False
        if isinstance(form, EndpointForm):
            change_endpoint(request.user, part, {name: form.cleaned_data[name] for name in ("url", "name", "key")})
        else:
            change(request.user, part, {name: form.cleaned_data[name] for name in form.fields if name != "forget"})
        messages.success(request, _("Saved."))
    if part == "email":
        _test_email(request, recipient.cleaned_data["recipient"])
    elif part == "builtin" or part in endpoints.outside():
        _test_model(request, endpoints.resolve(part))
    elif not form:
        raise Http404
    return True


@transaction.atomic
def change(administrator: User, what: str, values: dict[str, Any]) -> None:
    before, _new = SiteSettings.objects.select_for_update().get_or_create(pk=1)
    SiteSettings.objects.filter(pk=1).update(**values)
    if changed := [name for name, value in values.items() if getattr(before, name) != value]:
        audit.record(administrator, gettext_noop("Changed the settings"), detail=f"{what}: {', '.join(changed)}")
    if before.public_rooms and "public_rooms" in changed:
        for user_id in set(Membership.objects.filter(room__assignment=None).values_list("user", flat=True)):
            signals.access_changed.send(SiteSettings, user_id=user_id)
    transaction.on_commit(configuration.refresh)


@transaction.atomic
def change_endpoint(administrator: User, name: str, server: dict[str, str] | None) -> None:
    servers = SiteSettings.objects.select_for_update().get_or_create(pk=1)[0].endpoints | {name: server}
    change(administrator, name, {"endpoints": {key: value for key, value in servers.items() if value}})


def _test_model(request: SignedIn, endpoint: endpoints.Endpoint) -> None:
    from activities.llm import gateway  # Its client library is slow to import, and no other page needs it.

    if fault := gateway.check(endpoint):
        messages.error(request, fault.replace(endpoint.key, "…") if len(endpoint.key) > 3 else fault)
    else:
        messages.success(request, _("%s answers.") % endpoint.name)


def _test_email(request: SignedIn, recipient: str) -> None:
    if not mail.is_set_up():
        messages.info(request, _("Email is off."))
    elif fault := mail.fault(recipient):
        messages.error(request, fault)
    elif recipient:
        messages.success(request, _("A test message was sent to %s.") % recipient)
    else:
        messages.success(request, _("The mail server accepts the connection."))
