from django.urls import path

from rooms.talking import browsing, views

urlpatterns = [
    path("rooms/", browsing.rooms, name="rooms"),
    path("rooms/new/", browsing.new, name="new-room"),
    path("rooms/<uuid:room_id>/fork/", browsing.new, name="fork-room"),
    path("rooms/<uuid:room_id>/download.<slug:extension>", browsing.download, name="download-room"),
    path("rooms/<uuid:room_id>/about/", views.about, name="room-about"),
    path("rooms/<uuid:room_id>/archive/", views.archive, name="archive-room"),
    path("rooms/<uuid:room_id>/invite/", views.invite, name="invite-to-room"),
    path("rooms/<uuid:room_id>/invite/<int:user_id>/withdraw/", views.withdraw, name="withdraw-room-invitation"),
    path("rooms/<uuid:room_id>/link/", views.link, name="room-link"),
    path("rooms/<uuid:room_id>/invitation/<slug:key>/", views.invitation, name="room-invitation"),
    path("rooms/<uuid:room_id>/join/", views.join, name="join-room"),
    path("rooms/<uuid:room_id>/decline/", views.decline, name="decline-room"),
    path("rooms/<uuid:room_id>/leave/", views.leave, name="leave-room"),
]
