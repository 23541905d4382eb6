"""The plain fields of each part. A line here shows a field, saves it, and puts its problems beside it."""

from dataclasses import dataclass
from typing import Literal

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

# A name is text that others point to, so it is saved when it is finished and not as it is typed.
Kind = Literal["line", "text", "markdown", "name", "number", "tick", "pick"]
Words = str | Promise
Options = tuple[tuple[str, Words], ...]


@dataclass(frozen=True)
class Field:
    key: str
    label: Words
    kind: Kind = "line"
    help: Words = ""
    # What may be picked; for a number, the words that may stand in its place.
    options: Options = ()
    # Written even when empty. Otherwise an empty field, or one at its default, is taken out of the text.
    always: bool = False


TITLE = Field("title", _("Title"))
ACTIVITY = [
    TITLE,
    Field("description", _("Description"), "text", _("A sentence or two, shown in lists.")),
    Field("default_max_attempts_per_step", _("Attempts at each question"), "number", _("Then students move on.")),
    Field("tokens_for_ai_rubric", _("Rubric"), "text", _("What the model's closing assessment should look for.")),
]
SECTION = [TITLE, Field("skill", _("Skill"), help=_("Its short name in a course. If empty, the section is the skill."))]
STEP = [Field("title", _("Title"), help=_("For your lists and reports."))]
QUESTION = [
    Field("question", _("Question"), "markdown", always=True),
    Field("tokens_for_ai", _("What counts as right"), "text", _("Tell the model how to sort typed answers.")),
]
QUESTION_SETTINGS = [
    Field(
        "max_attempts_per_step",
        _("Attempts"),
        "number",
        _("A number, or “unlimited”."),
        options=(("unlimited", _("unlimited")),),
    ),
    Field("feedback_tokens_for_ai", _("How the model should write feedback"), "text", _("Such as its tone or length.")),
]
MASTERY = [
    Field("skill", _("Skill"), help=_("Its short name in a course. If empty, it is the section's.")),
    Field(
        "level",
        _("Level"),
        "pick",
        _("Practice moves from understanding to applying to analysing."),
        options=(("understand", _("Understand")), ("apply", _("Apply")), ("analyse", _("Analyse"))),
    ),
    Field(
        "probe",
        _("Part in the probe"),
        "pick",
        _("Students can test out of a skill that has a question for each part."),
        options=(
            ("", _("Not in the probe")),
            ("apply", _("Apply")),
            ("understand", _("Understand")),
            ("construct", _("Construct")),
        ),
    ),
    Field("solution", _("Worked solution"), "markdown", _("Shown to a student who keeps missing this question.")),
]
CHOICES = [
    Field("shuffle", _("Shuffle the choices"), "tick"),
    Field("select_all", _("Students must pick all the correct choices"), "tick"),
]
BUCKET = [
    Field("counts_as_attempt", _("Asking again uses an attempt"), "tick"),
    Field("score", _("Score"), "number", _("From 0 to 1, and 0.6 passes. If empty, its name decides.")),
    Field("misconception", _("Misconception"), help=_("The mistaken idea behind this answer, for your reports.")),
]
FEEDBACK = [Field("tokens_for_ai", _("What the model should say"), "text")]
HINT = [Field("text", _("Hint"), "markdown"), Field("attempt", _("After this many misses"), "number")]
RULES = {
    "text": [Field("text", _("Exact answer"), always=True)],
    "number": [Field("number", _("Number"), "number", always=True), Field("tolerance", _("Give or take"), "number")],
    "pattern": [Field("pattern", _("Pattern (regular expression)"), always=True)],
}
