from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from people.access import SignedIn, administrators_only
from people.invitations import inviting
from people.links import reachable
from people.models import Role, User


class InvitationForm(forms.Form):
    name = forms.CharField(label=_("Who it is for"), max_length=80)
    role = forms.ChoiceField(label=_("Role"), choices=[choice for choice in Role.choices if choice[0] != Role.STUDENT])


class AccountForm(UserCreationForm):
    name = forms.CharField(label=_("Your name"), max_length=80, help_text=_("As students will see it."))

    class Meta:
        model = User
        fields = ("name", "username", "email")
        field_classes = {"username": UsernameField}
        help_texts = {"username": "", "email": _("Optional.")}


@administrators_only
def invitations(request: SignedIn) -> HttpResponse:
    form, made = InvitationForm(request.POST or None, label_suffix=""), None
    if form.is_valid():
        token = inviting.invite(request.user, **form.cleaned_data)
        made = {
            "name": form.cleaned_data["name"],
            "link": reachable(request, reverse("staff-invitation", args=[token])),
        }
        form = InvitationForm(label_suffix="")
    page = {"form": form, "made": made, "waiting": inviting.waiting().order_by("-expires")}
    return render(request, "invitations/list.html", page)


@administrators_only
@require_POST
def withdraw(request: SignedIn, pk: int) -> HttpResponse:
    inviting.withdraw(request.user, get_object_or_404(inviting.waiting(), pk=pk))
    messages.success(request, _("That link no longer works."))
    return redirect("staff-invitations")


@sensitive_post_parameters()
@never_cache
def accept(request: HttpRequest, token: str) -> HttpResponse:
    if invitation := inviting.waiting().filter(digest=inviting.digest(token)).first():
        form = AccountForm(request.POST or None, initial={"name": invitation.name}, label_suffix="")
        if not form.is_valid():
            return render(request, "invitations/accept.html", {"form": form, "invitation": invitation})
        if inviting.accept(invitation, account := form.save(commit=False)):
            login(request, account)
            return redirect("studio" if account.teaches else "report")
    return render(request, "invitations/accept.html", status=404)
