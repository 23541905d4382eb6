from django.urls import path

from reports import course_views, downloads, views
from reports.sheets.catalogue import SHEETS

urlpatterns = [
    path("", views.report, name="report"),
    path("courses/", course_views.course_report, name="course-report"),
    *(
        path(
            f"{sheet}.{kind}",
            downloads.download,
            {"sheet": sheet, "kind": kind},
            name=f"{'report' if sheet == 'completion' else sheet}-{kind}",
        )
        for sheet in SHEETS
        for kind in ("csv", "xlsx")
    ),
]
