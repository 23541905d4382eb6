from django.urls import include, path

from rooms.views import assignments, media, student, teacher

urlpatterns = [
    path("", student.home, name="home"),
    path("join/<slug:code>/", student.join, name="join"),
    path("model-status/", student.model_status, name="model-status"),
    path("rooms/<uuid:room_id>/", student.room, name="room"),
    path("rooms/<uuid:room_id>/again/", student.again, name="again"),
    path("rooms/<uuid:room_id>/stop/", student.stop, name="stop"),
    path("rooms/<uuid:room_id>/pictures/<int:picture_id>.png", student.picture, name="picture"),
    path("rooms/<uuid:room_id>/media/<media_name:name>", media.file, name="room-media"),
    path("admin/", teacher.studio, name="studio"),
    path("admin/activity/<str:slug>/", teacher.activity, name="activity"),
    path("admin/activity/<str:slug>/assign/", assignments.open_link, name="assign"),
    path("admin/assignment/<slug:code>/", assignments.assignment, name="assignment"),
    path("admin/assignment/<slug:code>/change/", assignments.terms, name="change-assignment"),
    path("admin/assignment/<slug:code>/student/<int:student_id>/", assignments.student, name="assignment-student"),
    path("admin/assign/", assignments.terms, name="new-assignment"),
    path("", include("rooms.chat.urls")),
    path("", include("rooms.code.urls")),
    path("", include("rooms.courses.urls")),
    path("", include("rooms.alone.urls")),
    path("", include("rooms.tutor.urls")),
    path("", include("rooms.drafting.urls")),
    path("", include("rooms.safety.urls")),
    path("", include("rooms.live.urls")),
    path("", include("rooms.review.urls")),
    path("", include("rooms.talking.urls")),
    path("admin/improve/<uuid:identity>/", include("rooms.review.plan.urls")),
]
