from django.urls import path

from rooms.tutor import views

urlpatterns = [
    path("courses/<int:offering_id>/tutor/", views.ask, name="ask-tutor"),
    path("courses/<int:offering_id>/skills/<int:skill_id>/tutor/", views.ask, name="ask-tutor"),
    path("admin/offering/<int:offering_id>/tutor/", views.conversations, name="offering-tutor"),
]
