from django.urls import path

from activities.editor.flow import views

urlpatterns = [path("", views.picture, name="flow-picture")]
