from django.urls import path

from rooms.live import projector, views

urlpatterns = [
    path("admin/live/<slug:code>/projector/", projector.projector, name="projector"),
    path("admin/live/<slug:code>/projector/media/<media_name:name>", projector.media, name="projector-media"),
    path("admin/live/<slug:code>/lead/", views.lead, name="live-lead"),
    path("admin/live/<slug:code>/pause/", views.pause, name="live-pause"),
    path("admin/live/<slug:code>/message/", views.message, name="live-message"),
    path("admin/live/<slug:code>/move-on/", views.move_on, name="live-move-on"),
    path("admin/live/<slug:code>/helped/", views.helped, name="live-helped"),
]
