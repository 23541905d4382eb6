"""A choice's label is plain text, except that what stands between backticks is shown as code."""

import re

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()
_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
# The backticks are hidden and not removed, since an element's text is what is sent as the answer.
_SHOWN = '<code dir="ltr"><span hidden>`</span>{}<span hidden>`</span></code>'


@register.filter
def code_spans(label: str) -> SafeString:
    pieces = enumerate(_CODE.split(label))
    return format_html_join("", "{}", ([format_html(_SHOWN, piece) if at % 2 else piece] for at, piece in pieces))
