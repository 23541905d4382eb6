from django.contrib import admin

from activities.admin import Records
from rooms.models import Answer, Room, Run

admin.site.register(Room, Records, list_display=["assignment", "created"], list_select_related=["assignment__activity"])
admin.site.register(Run, Records, list_display=["version", "status", "started", "ended"])
admin.site.register(Answer, Records, list_display=["created", "author", "status", "bucket", "score"])
