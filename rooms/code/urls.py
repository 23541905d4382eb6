from django.urls import path

from rooms.code import api, views

urlpatterns = [
    path("api/code/execute", api.execute),
    path("api/code/jobs/<str:job_id>", api.job),
    path("api/code/languages", api.runnable, name="code-languages"),
    path("rooms/<uuid:room_id>/artifacts/<int:artifact_id>/", views.artifact, name="artifact"),
]
