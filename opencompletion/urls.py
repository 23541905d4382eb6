from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("people.urls")),
    path("", include("activities.urls")),
    path("", include("rooms.urls")),
    path("admin/", admin.site.urls),
]
