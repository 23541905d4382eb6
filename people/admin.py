from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from people.models import Role, User

admin.site.unregister(Group)  # The role decides what a person may do.


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    fieldsets = [(None, {"fields": ["username", "password", "name", "email", "role", "is_active"]})]
    add_fieldsets = ((None, {"fields": ("username", "name", "role", "password1", "password2")}),)
    list_display = ["username", "name", "role", "is_guest", "date_joined"]
    list_filter = ["role", "is_guest"]
    search_fields = ["username", "name", "email"]
    ordering = ["-is_staff", "username"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, str | list[str]]:
        return {"role": Role.TEACHER}
