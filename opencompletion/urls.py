from django.contrib import admin
from django.urls import include, path
from django.views.i18n import set_language

from activities.editor.reference import schema
from opencompletion.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("language/", set_language, name="language"),
    path("schema/activity.json", schema, name="schema"),
    path("admin/reports/", include("reports.urls")),
    path("admin/live/", include("reports.live.urls")),
    path("", include("opencompletion.site.urls")),
    path("", include("people.rosters.urls")),
    path("", include("people.invitations.urls")),
    path("", include("people.urls")),
    path("", include("activities.urls")),
    path("", include("activities.api.urls")),
    path("", include("mastery.urls")),
    path("", include("rooms.urls")),
    path("", include("reports.learner.urls")),
    path("", include("reports.teaching.urls")),
    path("admin/", admin.site.urls),
]
handler400 = "opencompletion.outages.bad_request"
handler500 = "opencompletion.outages.server_error"
