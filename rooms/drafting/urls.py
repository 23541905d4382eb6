from django.urls import path

from rooms.drafting import asking, reviewing, views

urlpatterns = [
    path("admin/courses/draft/", asking.new, name="new-drafting"),
    path("admin/course/<str:slug>/drafting/", views.drafting, name="drafting"),
    path("admin/course/<str:slug>/drafting/progress/", views.progress, name="drafting-progress"),
    path("admin/course/<str:slug>/drafting/act/", views.act, name="drafting-act"),
    path("admin/course/<str:slug>/drafting/<int:row_id>/", reviewing.skill, name="drafted-skill"),
]
