from django.urls import path

from activities.editor.form import views

urlpatterns = [
    path("show/", views.show, name="show-form"),
    path("change/", views.change, name="change-by-form"),
    path("undo/", views.undo, name="undo-form-change"),
]
