from django.urls import path

from reports.teaching import views

urlpatterns = [
    path("admin/offering/<int:offering_id>/", views.offering, name="offering"),
    path("admin/activity/<str:slug>/paths/", views.activity_paths, name="activity-paths"),
]
