"""The page on which a teacher makes and revokes tokens."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from activities.api import tokens
from people.access import SignedIn, teachers_only


@teachers_only
def page(request: SignedIn) -> HttpResponse:
    shown = {}
    if request.method == "POST":
        name = request.POST.get("name", "")
        try:
            shown = {"secret": tokens.make(request.user, name, actor=request.user)}
        except tokens.CannotMake as error:
            shown = {"error": str(error), "name": name}
    return render(request, "plan/tokens.html", {**shown, "tokens": tokens.revocable_by(request.user)})


@teachers_only
@require_POST
def revoke(request: SignedIn, pk: int) -> HttpResponse:
    tokens.revoke(get_object_or_404(tokens.revocable_by(request.user), pk=pk), actor=request.user)
    messages.success(request, _("That token no longer works."))
    return redirect("api-tokens")
