from django.urls import path

from reports import views

urlpatterns = [
    path("", views.report, name="report"),
    path("completion.csv", views.download_csv, name="report-csv"),
    path("completion.xlsx", views.download_xlsx, name="report-xlsx"),
]
