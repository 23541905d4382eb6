from django.urls import path

from mastery.studio import editing, sources, transfer, views

urlpatterns = [
    path("admin/courses/", views.courses, name="courses"),
    path("admin/courses/new/", views.new, name="new-course"),
    path("admin/courses/import/", transfer.bring, name="import-course"),
    path("admin/course/<str:slug>/", views.course, name="course"),
    path("admin/course/<str:slug>/details/", editing.details, name="course-details"),
    path("admin/course/<str:slug>/skill/", editing.skill, name="course-skill"),
    path("admin/course/<str:slug>/add/", editing.add, name="course-add"),
    path("admin/course/<str:slug>/activity/", editing.part, name="course-part"),
    path("admin/course/<str:slug>/arrange/", editing.arrange, name="course-arrange"),
    path("admin/course/<str:slug>/sources/", sources.listed, name="course-sources"),
    path("admin/course/<str:slug>/sources/remove/", sources.remove, name="remove-source"),
    path("admin/course/<str:slug>/publish/", views.publish, name="publish-course"),
    path("admin/course/<str:slug>/archive/", views.archive, name="archive-course"),
    path("admin/course/<str:slug>/delete/", views.delete, name="delete-course"),
    path("admin/course/<str:slug>/export/", transfer.take, name="export-course"),
]
