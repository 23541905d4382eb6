"""The ways to sign in. Only a POST signs anybody in, since messaging apps open links to preview them."""

import time

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import get_user, login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from people import mail, merging, throttle
from people.access import SignedIn
from people.models import User
from people.signals import access_changed
from people.signing_in import codes, emailing, forms


def _next(request: HttpRequest) -> str:
    asked = request.POST.get("next") or request.GET.get("next", "")
    return asked if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None) else reverse("home")


def _page(request: HttpRequest, name: str, **context: object) -> HttpResponse:
    return render(request, f"people/{name}.html", {"next": _next(request), "by_email": mail.is_set_up(), **context})


def _sign_in(request: HttpRequest, user: User) -> HttpResponse:
    before = get_user(request)  # `request.user` is lazy, and would turn out to be the newcomer.
    login(request, user)
    if isinstance(before, User) and before != user:
        access_changed.send(User, user_id=before.pk)
        if before.is_guest and not user.is_staff:
            request.session["guest"] = before.pk
            return redirect(reverse("keep-work", query={"next": _next(request)}))
    return redirect(_next(request))


def _sign_in_by_code(request: HttpRequest, user: User) -> HttpResponse:
    """They may have forgotten their password, so for a while they can choose another without it."""
    response = _sign_in(request, user)
    request.session["may_reset_until"] = time.time() + codes.LIFE.total_seconds()
    return response


@never_cache
@sensitive_post_parameters()
def by_password(request: HttpRequest) -> HttpResponse:
    form = forms.PasswordForm(request.POST or None, label_suffix="")
    if form.is_valid() and (user := form.user(request)):
        response = _sign_in(request, user)
        response.set_signed_cookie(
            forms.KNOWN_BROWSER,
            "yes",
            salt=user.username,
            max_age=settings.SESSION_COOKIE_AGE,
            httponly=True,
            secure=request.is_secure(),
            samesite="Lax",
        )
        return response
    return _page(request, "sign_in", form=form)


@never_cache
def by_code(request: HttpRequest) -> HttpResponse:
    form = forms.CodeForm(request.POST or None, label_suffix="")
    if form.is_valid():
        if student := throttle.guess(request, lambda: codes.student_with(form.cleaned_data["code"], spend=True)):
            return _sign_in_by_code(request, student)
        form.add_error("code", _("That code does not work. Check it, or ask your teacher for a new one."))
    return _page(request, "by_code", form=form)


@never_cache
def by_link(request: HttpRequest, code: str) -> HttpResponse:
    sent = request.method == "POST"
    student = throttle.guess(request, lambda: codes.student_with(code, spend=sent))
    if student and sent:
        return _sign_in_by_code(request, student)
    return render(request, "people/by_link.html", {"student": student}, status=200 if student else 404)


@never_cache
def by_email(request: HttpRequest) -> HttpResponse:
    if not mail.is_set_up():
        raise Http404
    form = forms.EmailForm(request.POST or None, label_suffix="")
    if form.is_valid():
        emailing.send_code(request, form.cleaned_data["email"])
        request.session["email"] = form.cleaned_data["email"]
        return redirect(reverse("emailed-code", query={"next": _next(request)}))
    return _page(request, "by_email", form=form)


@never_cache
def emailed_code(request: HttpRequest) -> HttpResponse:
    if not (email := request.session.get("email")):
        return redirect("sign-in")
    form = forms.EmailedCodeForm(request.POST or None, label_suffix="")
    if form.is_valid():
        code = form.cleaned_data["code"]
        if user := throttle.guess(request, lambda: codes.spend_emailed(email, code), f"email {email.lower()}"):
            del request.session["email"]
            return _sign_in_by_code(request, user)
        form.add_error("code", _("That code is wrong, used or too old. Check it, or ask for another."))
    return _page(request, "by_email", form=form, email=email)


@never_cache
@login_required
def keep_work(request: SignedIn) -> HttpResponse:
    """The guest may have been whoever sat at this computer last, so ask."""
    guest = User.objects.filter(pk=request.session.get("guest", 0), is_guest=True).first()
    if guest and request.method != "POST":
        return _page(request, "keep_work", guest=guest)
    request.session.pop("guest", None)
    if guest and request.POST.get("mine"):
        merging.merge(guest, request.user, request.user)
        messages.success(request, _("That work is now in your account."))
    return redirect(_next(request))


@never_cache
@login_required
@sensitive_post_parameters()
def password(request: SignedIn) -> HttpResponse:
    form: forms.ChangePasswordForm | forms.FirstPasswordForm
    if request.user.has_password and request.session.get("may_reset_until", 0) < time.time():
        form = forms.ChangePasswordForm(request, request.POST or None, label_suffix="")
    else:
        form = forms.FirstPasswordForm(request.user, request.POST or None, label_suffix="")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop("may_reset_until", None)
        access_changed.send(User, user_id=request.user.pk)
        messages.success(request, _("Saved. Sign in as %(name)s with this password.") % {"name": request.user.username})
        return redirect("home")
    return _page(request, "password", form=form)
