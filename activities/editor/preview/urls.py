from django.urls import path

from activities.editor.preview import views

urlpatterns = [
    path("start/", views.start, name="try-start"),
    path("answer/", views.answer, name="try-answer"),
    path("sample/", views.sample, name="try-sample"),
]
