"""The commands that can be typed in either box. Each gives a panel for the one who asked, or changes the room."""

import json
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from activities.access import visible_to
from activities.models import Activity
from activities.versions import why_unavailable
from rooms import posting, runs, screen
from rooms.access import Refused, Seat, assignments_set_for
from rooms.chat import replying
from rooms.models import Run
from rooms.talking import titles

MOST_LISTED = 100


def obey(seat: Seat, text: str) -> str | None:
    """The panel to show, if there is one."""
    match text.lower().split():
        case ["/help"]:
            return _panel("help", seat=seat)
        case ["/cancel"]:
            replying.stop(seat)
        case ["/title", "new"]:
            _retitle(seat)
        case ["/activity", "info"]:
            run = _latest_run(seat)
            return _panel("info", run=run, shown=screen.show_run(run))
        case ["/activity", "metadata"]:
            if not seat.teaches:
                raise Refused(_("Only teachers can see an activity's metadata."))
            return _panel("metadata", text=json.dumps(_latest_run(seat).state.metadata, indent=2, ensure_ascii=False))
        case ["/activity", "cancel"]:
            _cancel(seat)
        case ["/activity", *words]:
            return _start(seat, " ".join(words))
        case _:
            raise Refused(_("That is not a command. Type /help to see them."))
    return None


def _panel(template: str, **context: Any) -> str:
    return render_to_string(f"chat/{template}.html", context)


def _latest_run(seat: Seat) -> Run:
    if run := seat.room.runs.select_related("version__activity").order_by("pk").last():
        return run
    raise Refused(_("No activity has been started in this room."))


def _must_steer(seat: Seat) -> None:
    if not seat.steers:
        raise Refused(_("Only the teacher, or whoever made this room, can do that."))
    if seat.room.archived:
        raise Refused(_("This room is archived."))


def _retitle(seat: Seat) -> None:
    if seat.room.assignment_id:
        raise Refused(_("This room is named after its activity."))
    if seat.room.course_id:
        raise Refused(_("This room is named after its course."))
    _must_steer(seat)
    if reason := seat.why_no_chatting():
        raise Refused(reason)
    titles.request(seat.room)


def _cancel(seat: Seat) -> None:
    _must_steer(seat)
    if _latest_run(seat).status != Run.Status.PLAYING:
        raise Refused(_("The activity has already ended."))
    runs.cancel(seat.room)


def _start(seat: Seat, name: str) -> str | None:
    if seat.room.assignment_id:
        raise Refused(_("This room belongs to an assignment, so no other activity can be started in it."))
    if seat.room.course_id:
        raise Refused(_("This room is for practice, so no activity can be started in it."))
    if not seat.teaches:
        # Anything that a student could start here might be set for them later, so they are led to their assignments.
        opened = assignments_set_for(seat.user).filter(Q(opens=None) | Q(opens__lte=timezone.now()), closed=False)
        return _panel("assignments", assignments=opened.select_related("activity").order_by("-created")[:MOST_LISTED])
    _must_steer(seat)
    startable = visible_to(seat.user).filter(published__isnull=False, archived=False).order_by("title")
    # The name may be typed as a file's: research/Volcanoes.yaml.
    slug = slugify(name.rpartition("/")[2].removesuffix(".yaml").removesuffix(".yml"), allow_unicode=True)
    named: QuerySet[Activity] = startable.filter(slug__iexact=slug) or startable.filter(title__iexact=name)
    if len(named) != 1:
        near = startable.filter(Q(title__icontains=name) | Q(slug__icontains=name))
        return _panel("activities", name=name, activities=near[:MOST_LISTED])
    _begin(seat, named[0])
    return None


@transaction.atomic
def _begin(seat: Seat, activity: Activity) -> None:
    posting.take_places(seat.room.pk, 0)
    if seat.room.runs.filter(status=Run.Status.PLAYING).exists():
        raise Refused(_("An activity is being played here. Stop it first, with /activity cancel."))
    if reason := why_unavailable(activity):
        raise Refused(reason)
    assert activity.published is not None
    runs.start(seat.room, activity.published, seat.user)
