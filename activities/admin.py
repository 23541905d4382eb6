"""Records that administrators can look through. They change only by publishing or by use."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from activities.models import Activity, ModelCall, Section, Step, Version


class Records(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


admin.site.register(Activity, Records, list_display=["title", "slug", "owner"], list_select_related=["owner"])
admin.site.register(Version, Records, list_display=["activity", "number", "created"])
admin.site.register(Section, Records, list_display=["title", "key", "version"], ordering=["-version", "position"])
admin.site.register(Step, Records, list_display=["title", "key", "section"], ordering=["-section", "position"])
admin.site.register(
    ModelCall,
    Records,
    list_display=["created", "purpose", "model", "seconds", "input_tokens", "output_tokens", "waits", "failures", "ok"],
    list_filter=["purpose", "ok"],
)
