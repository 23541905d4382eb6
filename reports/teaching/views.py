"""A class's course, and an activity's paths."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from activities.access import may_edit, visible_to
from activities.format import END
from activities.models import Activity
from mastery.access import visible_to as courses_visible_to
from mastery.models import Offering
from people.access import SignedIn, classes_taught_by, teachers_only
from reports.teaching import misconceptions, picture
from reports.teaching.heat import PLACES, HeatMap
from reports.teaching.needs import needs_in
from reports.teaching.paths import MOST_RUNS, Paths
from rooms.access import assignments_taught_by
from rooms.courses.access import offerings_taught_by
from rooms.models import Answer, Run
from rooms.models.runs import DOUBTED

NEEDS_A_PAGE = 6
STOPS_SHOWN = 8


@teachers_only
def offering(request: SignedIn, offering_id: int) -> HttpResponse:
    taught = offerings_taught_by(request.user).select_related("course", "school_class")
    found = get_object_or_404(taught, pk=offering_id)
    heat, provisional = HeatMap(found), _provisional(found)
    search, order = request.GET.get("q", "").strip(), request.GET.get("order", "")
    page = Paginator(heat.students(search, order), heat.page_size).get_page(request.GET.get("page"))
    commonest, capped = misconceptions.commonest(found)
    context = {
        "offering": found,
        "sees_course": courses_visible_to(request.user).filter(pk=found.course_id).exists(),
        "enrolled": len(heat.names),
        "completed": len(heat.completed),
        "unasked": heat.unasked(),
        "provisional": sum(provisional.values()),
        "places": PLACES,
        "summaries": heat.summaries(),
        "page": page,
        "rows": heat.rows(list(page), provisional),
        "search": search,
        "order": order,
        "needs": Paginator(needs_in([found])[found.pk], NEEDS_A_PAGE).get_page(request.GET.get("help")),
        "misconceptions": commonest,
        "most_read": capped and misconceptions.MOST_READ,
        "parts": found.course.parts.select_related("activity"),
    }
    return render(request, "teaching/offering.html", context)


def _provisional(offering: Offering) -> dict[int, int]:
    """By student, the grades in this class's rooms that wait for a teacher, and so are not on the heat map."""
    school_class, course = offering.school_class_id, offering.course
    assigned = Q(
        run__room__assignment__school_class=school_class,
        run__room__assignment__activity__in=course.parts.values("activity"),
    )
    practised = Q(run__room__school_class=school_class, run__room__course=course)
    doubted = Answer.objects.filter(DOUBTED).values("pk")  # They are few, so the search starts from them.
    waiting = Answer.objects.filter(assigned | practised, pk__in=doubted, provisional=True)
    return dict(waiting.values_list("author").annotate(Count("pk")))


@teachers_only
def activity_paths(request: SignedIn, slug: str) -> HttpResponse:
    activity = get_object_or_404(Activity.objects.select_related("published"), slug=slug)
    links = assignments_taught_by(request.user).filter(activity=activity)
    version = activity.published
    if not visible_to(request.user).filter(pk=activity.pk).exists():
        # They keep their results when it stops being shared, but are not shown what its owner has written since.
        played = Run.objects.filter(room__assignment__in=links).select_related("version").order_by("-version").first()
        if not links.exists():
            raise Http404
        version = played.version if played else None
    classes = list(classes_taught_by(request.user).filter(pk__in=links.values("school_class")).order_by("name"))
    chosen = None
    if asked := request.GET.get("class"):
        chosen = next((each for each in classes if str(each.pk) == asked), None)
        if chosen is None:
            raise Http404
        links = links.filter(school_class=chosen)
    context: dict[str, Any] = {"activity": activity, "classes": classes, "chosen": chosen}
    if version and (paths := Paths(version, Run.objects.filter(room__assignment__in=links, purpose=""))).runs:
        editor = picture.editor_links(activity, version) if may_edit(request.user, activity) else {}
        graph = picture.counted(version, paths, editor)
        nodes = {node.key: node for node in graph.nodes}
        stops = [key for key, _runs in paths.stopped.most_common(STOPS_SHOWN) if key != END]
        context |= {
            "paths": paths,
            "version": version,
            "editable": bool(editor),
            "capped": paths.runs == MOST_RUNS,
            "earlier": paths.versions != {version.pk},
            "pictures": picture.pictures(graph),
            "hardest": [(nodes[key], graph.groups[str(nodes[key].group)], marks) for key, marks in paths.hardest()],
            "stops": [(nodes[key] if key else None, paths.open[key], paths.cancelled[key]) for key in stops],
        }
    return render(request, "teaching/paths.html", context)
