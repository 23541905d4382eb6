from django.urls import path

from reports.live import views

urlpatterns = [
    path("<slug:code>/", views.dashboard, name="live"),
    path("<slug:code>/step/<uuid:identity>/", views.step, name="live-step"),
]
