from typing import cast

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_noop

from people import audit
from people.access import View, administrators_only
from people.models import Role, User
from people.signals import access_changed


def admin_view(view: View, cacheable: bool = False) -> View:
    """Django lets in all staff, and its "view on site" would give any assignment's code for its number."""
    return administrators_only(admin.AdminSite.admin_view(admin.site, view, cacheable))


admin.site.admin_view = admin_view  # type: ignore[method-assign, assignment]
# It would claim a teacher's address that lacks its last slash, which the middleware otherwise adds.
admin.site.final_catch_all_view = False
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

    def save_model(self, request: HttpRequest, obj: User, form: ModelForm, change: bool) -> None:
        obj.is_guest = obj.is_guest and obj.role == Role.STUDENT  # A guest can be merged away; staff cannot.
        super().save_model(request, obj, form, change)
        action = gettext_noop("Changed an account") if change else gettext_noop("Made an account")
        audit.record(cast(User, request.user), action, subject=obj, detail=", ".join(form.changed_data))
        access_changed.send(User, user_id=obj.pk)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        response = super().user_change_password(request, id, form_url)
        if request.method == "POST":
            access_changed.send(User, user_id=int(id))
        return response
