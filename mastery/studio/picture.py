"""A course's skills as a picture, each below those that it needs."""

from graphlib import TopologicalSorter

from django.utils.translation import gettext as _

from activities.flow.graph import Edge, Graph, Node
from activities.flow.layout import lay_out
from activities.flow.svg import draw
from mastery import checking
from mastery.definition import Outline
from mastery.models import Skill

MOST_DRAWN = 40


def of(outline: Outline) -> str:
    """SVG, or nothing where a picture would say no more than the table."""
    skills = {skill.id: skill for skill in outline.skills if not skill.archived}
    needs = {key: [other for other in skill.prerequisites if other in skills] for key, skill in skills.items()}
    if len(skills) > MOST_DRAWN or not any(needs.values()) or checking.cycle(outline):
        return ""
    nodes = [
        Node(
            key,
            skills[key].name,
            caption=str(Skill.Criticality(skills[key].criticality).label),
            marks=("start",) if skills[key].criticality == "critical" else (),
        )
        for key in TopologicalSorter(needs).static_order()
    ]
    edges = [Edge(other, key) for key, others in needs.items() for other in others]
    return draw(lay_out(Graph(nodes, edges, {})), _("Skills and what they lead to"))
