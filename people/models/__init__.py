from people.models.audit import AuditEntry
from people.models.classes import Enrolment, SchoolClass
from people.models.site import SiteSettings, StaffInvitation
from people.models.users import Role, User

__all__ = ["AuditEntry", "Enrolment", "Role", "SchoolClass", "SiteSettings", "StaffInvitation", "User"]
