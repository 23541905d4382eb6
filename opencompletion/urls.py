from django.contrib import admin
from django.urls import include, path

from activities.editor.reference import schema
from opencompletion.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("schema/activity.json", schema, name="schema"),
    path("admin/reports/", include("reports.urls")),
    path("admin/live/", include("reports.live.urls")),
    path("", include("opencompletion.site.urls")),
    path("", include("people.rosters.urls")),
    path("", include("people.invitations.urls")),
    path("", include("people.urls")),
    path("", include("activities.urls")),
    path("", include("rooms.urls")),
    path("admin/", admin.site.urls),
]
