"""What importing a roster would change. Nothing here writes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef

from people.access import classes_taught_by
from people.models import Enrolment, Role, SchoolClass, User
from people.rosters.matching import Known, match
from people.rosters.reading import Listed, given_first, number_key

NEW, JOINING, RETURNING, CHANGED, SAME = "new", "joining", "returning", "changed", "same"


@dataclass
class Change:
    listed: Listed
    kind: str
    student: Known | None = None
    enrolment: Enrolment | None = None
    # The student's own fields, each with its old and new value.
    edits: dict[str, tuple[str, str]] = field(default_factory=dict)
    # The file differs, but another teacher's class has this student too.
    withheld: bool = False


@dataclass
class Plan:
    changes: list[Change]
    missing: list[Enrolment]

    def counts(self) -> dict[str, int]:
        kinds = [change.kind for change in self.changes]
        added = kinds.count(NEW) + kinds.count(JOINING) + kinds.count(RETURNING)
        return {"added": added, "changed": kinds.count(CHANGED), "same": kinds.count(SAME)}

    def fingerprint(self) -> str:
        """Tells whether this is still the plan that the teacher saw."""
        changes = [(one.listed, one.kind, one.student and one.student.id, one.edits) for one in self.changes]
        return hashlib.sha256(repr((changes, [one.pk for one in self.missing])).encode()).hexdigest()


def plan(school_class: SchoolClass, rows: Sequence[Listed], importer: User | None) -> Plan:
    """A command has no importer, and an administrator's reach."""
    enrolments = {one.student_id: one for one in school_class.enrolments.select_related("student").order_by("pk")}
    members, outsiders = [], []
    for student in _students(school_class, importer):
        if enrolment := enrolments.get(student.id):
            student.on_roster, student.details = enrolment.on_roster, enrolment.details
            members.append(student)
        elif student.email or student.number:
            outsiders.append(student)
    found = match(rows, members, outsiders)
    changes = [_change(row, found[row], enrolments) if row in found else Change(row, NEW) for row in rows]
    absent = {member.id for member in members if member.on_roster} - {student.id for student in found.values()}
    missing = [one for pk, one in enrolments.items() if pk in absent and one.status == Enrolment.Status.ACTIVE]
    return Plan(changes, missing)


def _students(school_class: SchoolClass, importer: User | None) -> list[Known]:
    elsewhere = Enrolment.objects.filter(student=OuterRef("pk")).exclude(school_class=school_class)
    taught = classes_taught_by(importer) if importer else SchoolClass.objects.all()
    students = User.objects.filter(role=Role.STUDENT).annotate(
        shared=Exists(elsewhere), theirs=Exists(elsewhere.exclude(school_class__in=taught))
    )
    facts = students.order_by("pk").values_list("pk", "name", "email", "number", "shared", "theirs")
    return [
        Known(pk, name, email.lower(), number, in_other_classes=shared, ours=not theirs)
        for pk, name, email, number, shared, theirs in facts
    ]


def _change(row: Listed, student: Known, enrolments: dict[int, Enrolment]) -> Change:
    edits = {}
    if given_first(row.name) != given_first(student.name):
        edits["name"] = (student.name, row.name)
    if row.email and row.email != student.email:
        edits["email"] = (student.email, row.email)
    # Another class may know them by the number that they have.
    is_free = not (student.number and student.in_other_classes)
    if row.number and is_free and number_key(row.number) != number_key(student.number):
        edits["number"] = (student.number, row.number)
    enrolment = enrolments.get(student.id)
    withheld = bool(edits and enrolment and not student.ours)
    edits = edits if student.ours else {}
    if enrolment is None:
        kind = JOINING
    elif enrolment.status != Enrolment.Status.ACTIVE:
        kind = RETURNING
    elif edits or not enrolment.on_roster or enrolment.details | row.details != enrolment.details:
        kind = CHANGED
    else:
        kind = SAME
    return Change(row, kind, student, enrolment, edits, withheld)
