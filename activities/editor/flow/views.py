from collections import Counter
from dataclasses import replace

from django.http import HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field

from activities import drafts
from activities.editor.exchange import Refused, body, editing
from activities.flow.layout import lay_out
from activities.flow.steps import Words, graph_of
from activities.flow.svg import draw
from activities.format import END
from activities.models import Activity
from people.access import SignedIn


class Wanted(BaseModel):
    columns: int = Field(3, ge=1, le=8)


def words() -> Words:
    captions = {
        "start": "▶ " + pgettext("first step", "Start"),
        "question": _("Question"),
        "content": _("Reading"),
        "ending": "■ " + _("Ending"),
        "unreachable": "⊘ " + _("Unreachable"),
        "dead-end": "✕ " + _("Dead end"),
        "broken": "? " + _("Unknown target"),
    }
    return Words(captions, _("The end"), _("out of attempts"), _("by script"), _("a guess"))


@require_POST
@editing
def picture(request: SignedIn, activity: Activity) -> HttpResponse:
    columns = body(request, Wanted).columns
    reading = drafts.read(drafts.of(activity).source)
    if not (reading.sketch and reading.places and reading.sketch.steps):
        raise Refused(_("There are no steps to draw. Add one, or fix the errors that the YAML view shows."))
    graph = graph_of(reading.sketch, reading.places, words())
    graph = replace(graph, nodes=[node if node.key == END else replace(node, href="#main") for node in graph.nodes])
    marks = Counter(mark for node in graph.nodes if node.key != END for mark in node.marks)
    marks["end"] = int("unreachable" in graph.nodes[-1].marks)
    return JsonResponse({"svg": draw(lay_out(graph, columns), _("Steps and where they lead")), "marks": marks})
