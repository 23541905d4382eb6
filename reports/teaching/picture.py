"""An activity's flow picture with the numbers of runs on it, and the way from each step to its editor."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from urllib.parse import quote

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from activities import drafts
from activities.editor.flow.views import words
from activities.flow.graph import Edge, Graph, Node
from activities.flow.layout import lay_out
from activities.flow.steps import graph_of
from activities.flow.svg import draw
from activities.models import Activity, Draft, Version
from activities.versions import load
from reports.teaching.paths import Paths

COLUMNS = {"wide": 4, "narrow": 1}


def editor_links(activity: Activity, version: Version) -> dict[str, str]:
    """By each step's published key, which the draft may have changed."""
    origins = Draft.objects.filter(activity=activity).values_list("origins", flat=True).first() or {}
    renamed = {published: key for key, published in origins.items()}
    editor = reverse("edit", args=[activity.slug])
    return {
        key: f"{editor}#view=form&step={quote(renamed.get(key, key), safe=':')}"
        for key in load(version.pk).activity.steps
    }


def counted(version: Version, paths: Paths, links: Mapping[str, str]) -> Graph:
    graph, stopped = _graph(version.source, get_language()), paths.stopped

    def node(plain: Node) -> Node:
        entered, here = paths.entered[plain.key], stopped[plain.key]
        marks = plain.marks + ("stopped",) * bool(here) + ("unvisited",) * (not entered)
        caption = "✕ " + ngettext("%d stopped here", "%d stopped here", here) % here if here else plain.caption
        return replace(plain, count=entered, marks=marks, caption=caption, href=links.get(plain.key, ""))

    edges = [replace(edge, count=paths.taken[edge.source, edge.target]) for edge in graph.edges]
    drawn = {(edge.source, edge.target) for edge in edges}
    # An earlier version, a script or a teacher can send a run where no transition now leads.
    edges += [
        Edge(source, target, (_("another way"),), dashed=True, count=count)
        for (source, target), count in paths.taken.items()
        if source and target and source != target and (source, target) not in drawn
    ]
    return Graph([node(each) for each in graph.nodes], edges, graph.groups)


def pictures(graph: Graph) -> dict[str, SafeString]:
    """One for a desk and one for a phone. The drawing escapes every text."""
    name = _("Steps, and how many runs took each way")
    return {size: mark_safe(draw(lay_out(graph, columns), name)) for size, columns in COLUMNS.items()}


@lru_cache(maxsize=32)
def _graph(source: str, _language: str) -> Graph:
    reading = drafts.read(source)
    assert reading.sketch and reading.places, "only a valid file is published"
    return graph_of(reading.sketch, reading.places, words())
