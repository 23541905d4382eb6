from django import template
from django.utils.translation import gettext_lazy as _

from rooms.live.leading import bucket_label
from rooms.models import Answer
from rooms.unsure.asking import apart

register = template.Library()
register.filter(bucket_label)

STAGES = {
    "rule": _("A choice or a rule"),
    "tests": _("The program's tests"),
    "confirmed": _("The same answer, confirmed by a teacher"),
    "examples": _("Learnt from confirmed examples"),
    "model": _("The model"),
    "teacher": _("A teacher"),
}


@register.filter
def in_parts(answer: Answer) -> tuple[str, str]:
    return apart(answer.text, answer.added)


@register.filter
def stage_label(stage: str) -> str:
    return str(STAGES.get(stage, bucket_label(stage)))
