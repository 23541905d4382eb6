from django.contrib import admin
from django.urls import path

from reports import views

urlpatterns = [
    path("", admin.site.admin_view(views.report), name="report"),
    path("completion.csv", admin.site.admin_view(views.download_csv), name="report-csv"),
    path("completion.xlsx", admin.site.admin_view(views.download_xlsx), name="report-xlsx"),
]
