"""The audit log. Write an entry in the same transaction as its change."""

from people.models import AuditEntry, User


def record(
    actor: User | None, action: str, *, subject: User | None = None, class_id: int | None = None, detail: str = ""
) -> None:
    """`action` is a short phrase marked with `gettext_noop`, such as "Muted". A command has no actor."""
    AuditEntry.objects.create(actor=actor, action=action, subject=subject, school_class_id=class_id, detail=detail)
