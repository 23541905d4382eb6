"""What the format's definitions say, for the YAML view and for outside editors."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, PositiveInt

from activities import drafts
from activities.editor.exchange import body, editing
from activities.format.help import help_at
from activities.format.schema import json_schema
from activities.models import Activity
from people.access import SignedIn


class Cursor(BaseModel):
    line: PositiveInt
    column: PositiveInt


@require_POST
@editing
def field_help(request: SignedIn, activity: Activity) -> HttpResponse:
    cursor = body(request, Cursor)
    here, others = help_at(drafts.read(drafts.of(activity).source), cursor.line, cursor.column)
    return JsonResponse({"here": here and asdict(here), "others": [asdict(other) for other in others]})


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(json_schema(), headers={"Access-Control-Allow-Origin": "*"})
