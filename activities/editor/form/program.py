"""The part of a question's form that makes its answer a program: the language, the starter and the tests."""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from activities.editor.form.fields import Field
from activities.editor.form.sheet import Sheet, unused
from activities.format.definitions import Code
from activities.programs import gradable_languages

LANGUAGE = Field("language", gettext_lazy("Language"), "pick")
STARTER = Field("starter", gettext_lazy("Starter code"), "text", gettext_lazy("What is in the editor at first."))
TEST = [
    Field("name", gettext_lazy("Name of the test")),
    Field("stdin", gettext_lazy("Input"), "text"),
    Field("stdout", gettext_lazy("Expected output"), "text"),
    Field("hidden", gettext_lazy("Hidden: students see only whether it passed"), "tick"),
]


def form(sheet: Sheet, code: Code) -> dict[str, Any]:
    path, count = (*sheet.path, "code"), len(code.tests)
    tests = (*path, "tests")
    names = dict.fromkeys([*(gradable_languages() or ["python"]), code.language])
    language = replace(LANGUAGE, options=tuple((name, name) for name in names if name))
    new = {"name": unused(_("Another test"), (test.name for test in code.tests), " "), "stdout": ""}
    rows = []
    for index, test in enumerate(code.tests):
        name, where = f"test.{index}", (*tests, index)
        # A step cannot be graded with no test, so the last one stays.
        buttons = [sheet.remover(name, _("test %d") % (index + 1), where, count, "test.add")] if count > 1 else []
        fields = sheet.fields(f"{name}.", test, where, TEST)
        rows.append({"fields": fields, "buttons": buttons, "unshown": sheet.unshown(where)})
    return {
        "fields": sheet.fields("code.", code, path, [language, STARTER]),
        "tests": rows,
        "add_test": sheet.button(
            "test.add", _("Add a test"), sheet.append, tests, count, new, focus=f"test.{count}.name"
        ),
    }
