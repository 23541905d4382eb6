"""Every sheet, by the name that its address and the command use."""

from collections.abc import Callable

from django.utils.translation import gettext_noop

from people.audit import record
from reports.selection import Selection
from reports.sheets import answers, completion, courses, gradebook, skills
from reports.tables import Table

SHEETS: dict[str, Callable[[Selection], Table]] = {
    "completion": completion.table,
    "courses": courses.table,
    "skills": skills.table,
    "gradebook": gradebook.table,
    "answers": answers.table,
}


def log_export(selection: Selection, sheet: str, kind: str) -> None:
    classes = list(selection.classes or ())
    detail = " ".join(filter(None, [kind, "" if sheet == "completion" else sheet, selection.logged()]))
    class_id = classes[0] if len(classes) == 1 else None
    record(selection.reader, gettext_noop("Exported results"), class_id=class_id, detail=detail)
