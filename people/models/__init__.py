from people.models.audit import AuditEntry
from people.models.classes import Enrolment, SchoolClass
from people.models.codes import Guess, OneTimeCode
from people.models.markers import Marker
from people.models.site import SiteSettings, StaffInvitation
from people.models.users import Role, User

__all__ = [
    "AuditEntry",
    "Enrolment",
    "Guess",
    "Marker",
    "OneTimeCode",
    "Role",
    "SchoolClass",
    "SiteSettings",
    "StaffInvitation",
    "User",
]
