from django.urls import path

from rooms.review import views

urlpatterns = [
    path("admin/review/", views.waiting, name="review"),
    path("admin/review/decide/", views.decide, name="review-decide"),
    path("admin/review/answer/<int:answer_id>/", views.answer, name="review-answer"),
    path("admin/review/room/<uuid:room_id>/<int:seq>/", views.answer_in_room, name="review-in-room"),
    path("admin/review/steps/", views.steps, name="review-steps"),
    path("admin/review/step/<uuid:identity>/", views.step, name="review-step"),
    path("admin/review/step/<uuid:identity>/examples/", views.reconsider, name="review-examples"),
    path("admin/review/step/<uuid:identity>/regrade/", views.regrade, name="review-regrade"),
]
