from django.urls import path

from activities.api import calls, views

urlpatterns = [
    path("api/decide", calls.decide, name="api-decide"),
    path("api/plan", calls.plan, name="api-plan"),
    path("admin/tokens/", views.page, name="api-tokens"),
    path("admin/tokens/<int:pk>/revoke/", views.revoke, name="revoke-api-token"),
]
