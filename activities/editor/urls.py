from django.urls import path

from activities.editor import page

urlpatterns = [
    path("", page.page, name="edit"),
    path("save/", page.save, name="save-draft"),
    path("publish/", page.publish, name="publish-draft"),
]
