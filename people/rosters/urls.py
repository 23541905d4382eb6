from django.urls import path

from people.rosters import views

urlpatterns = [path("admin/class/<int:pk>/roster/", views.upload, name="import-roster")]
