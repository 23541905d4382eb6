from django.urls import path

from rooms.safety import views

urlpatterns = [
    path("admin/flags/", views.flag_list, name="flags"),
    path("admin/flags/<int:pk>/", views.flag, name="flag"),
    path("admin/room/<uuid:room_id>/students/", views.room_students, name="room-students"),
    path("admin/student/<int:pk>/data/", views.student_data, name="student-data"),
    path("admin/student/<int:pk>/export/", views.student_export, name="student-export"),
]
