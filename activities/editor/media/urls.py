from django.urls import path

from activities.editor.media import views

urlpatterns = [
    path("", views.listing, name="media"),
    path("upload/", views.upload, name="upload-media"),
    path("remove/", views.remove, name="remove-media"),
    path("describe/", views.describe, name="describe-media"),
    path("<media_name:name>", views.file, name="draft-media"),
]
