from django.urls import path

from rooms.chat import views

urlpatterns = [
    path("rooms/<uuid:room_id>/chat/picture/", views.send_picture, name="send-chat-picture"),
    path("rooms/<uuid:room_id>/chat/<int:seq>.jpg", views.picture, name="chat-picture"),
]
