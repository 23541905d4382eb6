from django.urls import path

from rooms.alone import views

urlpatterns = [
    path("goals/", views.all_goals, name="goals"),
    path("goals/<int:pk>/", views.one_goal, name="goal"),
    path("goals/<int:pk>/retry/", views.retry, name="goal-retry"),
    path("goals/<int:pk>/quiz/", views.quiz, name="goal-quiz"),
    path("goals/<int:pk>/delete/", views.delete, name="goal-delete"),
]
