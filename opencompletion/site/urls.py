from django.urls import path

from opencompletion.site.audit_log import audit_log
from opencompletion.site.retention import set_retention
from opencompletion.site.status import status_page
from opencompletion.site.usage import usage_page
from opencompletion.site.views import settings_page

urlpatterns = [
    path("admin/settings/", settings_page, name="settings"),
    path("admin/settings/retention/", set_retention, name="retention"),
    path("admin/status/", status_page, name="status"),
    path("admin/usage/", usage_page, name="usage"),
    path("admin/audit/", audit_log, name="audit"),
]
