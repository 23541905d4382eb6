from django.urls import include, path

from activities import views
from activities.studio import sharing

urlpatterns = [
    path("admin/activities/activity/add/", views.upload, name="upload"),
    path("admin/activities/added/", views.uploaded, name="uploaded"),
    path("admin/activities/start/<slug:key>/", views.start, name="start"),
    path("admin/activity/<str:slug>/revise/", views.revise, name="revise"),
    path("admin/activity/<str:slug>/copy/", views.copy, name="copy"),
    path("admin/activity/<str:slug>/download/", views.download, name="download"),
    path("admin/activity/<str:slug>/share/", sharing.share, name="share"),
    path("admin/activity/<str:slug>/library/", sharing.library, name="library"),
    path("admin/activity/<str:slug>/archive/", sharing.archive, name="archive"),
    path("admin/activity/<str:slug>/edit/", include("activities.editor.urls")),
]
