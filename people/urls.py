from django.urls import include, path

from people import views

urlpatterns = [
    path("setup/<str:token>/", views.first_administrator, name="setup"),
    path("", include("people.signing_in.urls")),
    path("", include("people.classes.urls")),
]
