from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.debug import sensitive_post_parameters

from people import setup
from people.forms import FirstAdministratorForm
from people.models import Role


@sensitive_post_parameters()
def first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(token, setup.token()) or not setup.is_needed():
        raise Http404
    form = FirstAdministratorForm(request.POST or None, label_suffix="")
    if form.is_valid():
        form.instance.role = Role.ADMINISTRATOR
        login(request, form.save())
        return redirect("studio")
    return render(request, "people/setup.html", {"form": form})
