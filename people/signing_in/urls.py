from django.contrib.auth.views import LogoutView
from django.urls import path

from people.access import administrators_only
from people.signing_in import views

urlpatterns = [
    path("admin/login/", views.by_password, name="sign-in"),
    path("sign-in/email/", views.by_email, name="sign-in-by-email"),
    path("sign-in/email/code/", views.emailed_code, name="emailed-code"),
    path("sign-in/keep-work/", views.keep_work, name="keep-work"),
    path("me/", views.by_code, name="personal-code"),
    path("me/<slug:code>/", views.by_link, name="personal-link"),
    path("password/", views.password, name="password"),
    # In place of Django's own page, which does not throttle guesses at the old password.
    path("admin/password_change/", administrators_only(views.password)),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
