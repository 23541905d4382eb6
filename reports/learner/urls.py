from django.urls import path

from reports.learner import views

urlpatterns = [
    path("courses/<int:offering_id>/", views.my_course, name="my-course"),
    path("courses/<int:offering_id>/skills/<int:skill_id>/", views.my_skill, name="my-skill"),
    path("admin/offering/<int:offering_id>/student/<int:student_id>/", views.student_course, name="student-course"),
    path(
        "admin/offering/<int:offering_id>/student/<int:student_id>/skills/<int:skill_id>/",
        views.student_skill,
        name="student-skill",
    ),
    path("certificates/<int:completion_id>/", views.certificate, name="certificate"),
]
