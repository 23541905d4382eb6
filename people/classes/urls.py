from django.urls import path

from people.classes import entering, student_views, views

urlpatterns = [
    path("class/<slug:code>/", entering.join_class, name="join-class"),
    path("class/<int:class_id>/waiting/", entering.still_waiting, name="still-waiting"),
    path("admin/classes/", views.classes, name="classes"),
    path("admin/class/<int:class_id>/", views.class_page, name="class"),
    path("admin/class/<int:class_id>/settings/", views.class_settings, name="class-settings"),
    path("admin/class/<int:class_id>/projector/", views.projector, name="class-projector"),
    path("admin/class/<int:class_id>/students/", views.students, name="class-students"),
    path("admin/class/<int:class_id>/cards/", student_views.cards, name="class-cards"),
    path("admin/class/<int:class_id>/cards/<int:student_id>/", student_views.cards, name="class-card"),
    path("admin/class/<int:class_id>/student/<int:student_id>/", student_views.student, name="class-student"),
]
