from django.urls import path

from people.invitations import views

urlpatterns = [
    path("admin/invitations/", views.invitations, name="staff-invitations"),
    path("admin/invitations/<int:pk>/withdraw/", views.withdraw, name="withdraw-staff-invitation"),
    path("welcome/<str:token>/", views.accept, name="staff-invitation"),
]
