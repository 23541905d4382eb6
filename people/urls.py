from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from people import views

sign_in = LoginView.as_view(template_name="people/sign_in.html")

urlpatterns = [
    path("setup/<str:token>/", views.first_administrator, name="setup"),
    path("admin/login/", sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
