"""Carries out a roster's plan, all of it or none."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from people import audit, signals
from people.classes.enrolling import ensure_personal_codes, new_account, new_personal_code
from people.models import Enrolment, SchoolClass, User
from people.rosters.columns import KEEP, SKIP
from people.rosters.planning import SAME, Change, Plan, plan
from people.rosters.reading import BadRoster, Listed, Sheet


def usual_uses(school_class: SchoolClass, sheet: Sheet) -> list[str]:
    """What the headings say, with the extra columns that this class kept before."""
    kept = {heading for details in school_class.enrolments.values_list("details", flat=True) for heading in details}
    pairs = zip(sheet.headings, sheet.uses, strict=True)
    return [KEEP if use == SKIP and heading in kept else use for heading, use in pairs]


@transaction.atomic
def import_roster(
    school_class: SchoolClass, rows: Sequence[Listed], importer: User | None, *, deactivate: bool, seen: str = ""
) -> Plan:
    """`seen` is the fingerprint of the plan that was previewed, if one was."""
    SchoolClass.objects.select_for_update().get(pk=school_class.pk)  # A double click must not enrol everyone twice.
    planned = plan(school_class, rows, importer)
    if seen and seen != planned.fingerprint():
        raise BadRoster(_("The choices or the class have changed. Check this new preview, then import."))
    changes = [change for change in planned.changes if change.kind != SAME]
    leaving = planned.missing if deactivate else []
    _enrol(school_class, [change for change in changes if not change.enrolment])
    for change in changes:
        if change.student and change.edits:
            User.objects.filter(pk=change.student.id).update(
                **{name: new for name, (_old, new) in change.edits.items()}
            )
        if change.enrolment:
            Enrolment.objects.filter(pk=change.enrolment.pk).update(
                status=Enrolment.Status.ACTIVE, on_roster=True, details=change.enrolment.details | change.listed.details
            )
    for enrolment in leaving:
        Enrolment.objects.filter(pk=enrolment.pk).update(status=Enrolment.Status.INACTIVE)
        audit.record(importer, gettext_noop("Deactivated"), subject=enrolment.student, class_id=school_class.pk)
        signals.access_changed.send(User, user_id=enrolment.student_id)
    if changes or leaving:
        ensure_personal_codes(school_class)
        detail = "{added} added, {changed} changed, {left} deactivated".format(**planned.counts(), left=len(leaving))
        audit.record(importer, gettext_noop("Imported a roster"), class_id=school_class.pk, detail=detail)
    return planned


def _enrol(school_class: SchoolClass, changes: Sequence[Change]) -> None:
    newcomers = [change.listed for change in changes if not change.student]
    accounts = {row: new_account(row.name, row.number, row.email) for row in newcomers}
    User.objects.bulk_create(accounts.values())
    Enrolment.objects.bulk_create(
        Enrolment(
            school_class=school_class,
            student_id=change.student.id if change.student else accounts[change.listed].pk,
            on_roster=True,
            personal_code=new_personal_code(),
            details=change.listed.details,
        )
        for change in changes
    )
