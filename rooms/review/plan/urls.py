from django.urls import path

from rooms.review.plan import views

urlpatterns = [
    path("", views.page, name="improve-step"),
    path("propose/", views.propose, name="propose"),
    path("progress/", views.progress, name="proposal-progress"),
    path("accept/", views.accept, name="accept-proposal"),
    path("discard/", views.discard, name="discard-proposal"),
    path("bucket/", views.add_bucket, name="propose-bucket"),
]
