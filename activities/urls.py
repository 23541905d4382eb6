from django.urls import include, path

from activities import views

urlpatterns = [
    path("admin/activities/activity/add/", views.upload, name="upload"),
    path("admin/activity/<str:slug>/revise/", views.upload, name="revise"),
    path("admin/activity/<str:slug>/download/", views.download, name="download"),
    path("admin/activity/<str:slug>/edit/", include("activities.editor.urls")),
]
