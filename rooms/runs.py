"""Starting and cancelling runs, and storing what the engine made of a turn."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _

from activities import engine
from activities.llm import endpoints
from activities.models import Version
from activities.rendering import render
from activities.versions import load
from activities.world import real_world
from mastery.scoring import can_be_passed
from people.models import User
from rooms import assessing
from rooms.courses.stuck import with_solution
from rooms.models import Answer, Assignment, Message, Picture, Room, Run
from rooms.posting import announce, post, take_places
from rooms.prepared import update_if
from rooms.queues import PLAY, READ_AHEAD, lane_of


class Overtaken(Exception):
    """The run changed while this turn was being worked out."""


def is_led(room: Room) -> bool:
    return room.assignment is not None and room.assignment.mode == Assignment.Mode.LED


def whole_class() -> str:
    """What a led room's activity calls its player, so that it names no student."""
    return "everyone"  # It goes into the activity's text, so it does not follow anybody's interface.


@transaction.atomic
def start(room: Room, version: Version, player: User) -> None:
    """Begin a run, unless one is being played."""
    take_places(room.pk, 0)
    if room.runs.filter(status=Run.Status.PLAYING).exists():
        return
    activity = load(version.pk).activity
    run = Run.objects.create(room=room, version=version)
    name = whole_class() if is_led(room) else str(player)
    record(run, engine.start(activity, real_world(activity, model=False), name))


@transaction.atomic
def cancel(room: Room) -> None:
    take_places(room.pk, 0)
    if run := room.runs.filter(status=Run.Status.PLAYING).first():
        record(run, engine.cancel(load(run.version_id).activity, run.state))
        PLAY.ring_on_commit(run.pk)  # To tell the authors of any answers still waiting.


def record(run: Run, turn: engine.Turn, answer: Answer | None = None) -> None:
    """Store a turn whole, in the caller's transaction, if the run is still as the turn found it."""
    showing = with_solution(run, turn, answer.author_id) if answer else turn.shown
    messages = [message for shown in showing if (message := message_for(shown))]
    if turn.state.step is None and not (turn.state.cancelled or run.purpose):
        messages += assessing.for_everyone(run, answer)
    first = take_places(run.room_id, len(messages))
    old_board = run.board_id
    _store_pictures(run, turn, messages)
    _advance(run, turn, first)
    if old_board and old_board != run.board_id:
        Picture.objects.filter(pk=old_board).delete()
    announce(run.room_id, [answer.message, *messages] if answer else messages, run)
    post(run.room_id, first, messages, run)
    if run.status == Run.Status.PLAYING and run.asked_at == run.revision and endpoints.uses_builtin():
        READ_AHEAD.ring_on_commit(run.pk, lane_of(run.room))


def message_for(shown: engine.Text | engine.Picture | engine.Feedback) -> Message | None:
    if isinstance(shown, engine.Picture):
        return None if shown.standing else Message(kind=Message.Kind.PICTURE)
    if isinstance(shown, engine.Text):
        task = {"do": "translate", "text": asdict(shown)} if shown.language else None
        return Message(kind=shown.kind, text=shown.markdown, html=render(shown.markdown), task=task)
    message = Message(kind=Message.Kind.FEEDBACK, label=shown.label)
    if shown.text is None:
        message.task = {"do": "feedback", "request": asdict(shown.request)}
    else:
        message.text, message.html = shown.text, render(shown.text, by_model=True)
    return message if message.task or message.text else None


def _store_pictures(run: Run, turn: engine.Turn, messages: Sequence[Message]) -> None:
    pictures = [shown for shown in turn.shown if isinstance(shown, engine.Picture)]
    places = [message for message in messages if message.kind == Message.Kind.PICTURE]
    for message, plot in zip(places, [picture for picture in pictures if not picture.standing], strict=True):
        address = Picture.objects.create(room_id=run.room_id, png=plot.png).get_absolute_url()
        message.html = format_html('<img src="{}" alt="{}">', address, _("A picture drawn by the activity"))
    if boards := [picture for picture in pictures if picture.standing]:
        run.board = Picture.objects.create(room_id=run.room_id, png=boards[-1].png)


def _advance(run: Run, turn: engine.Turn, first_seq: int) -> None:
    playable = load(run.version_id)
    steps = playable.activity.steps
    revision = run.revision + 1
    changes: dict[str, object] = {
        "revision": revision,
        "state_json": json.dumps(turn.state.to_json()),
        "board_id": run.board_id,
        "at_step_id": turn.state.step and playable.step_ids[turn.state.step],
        "misses": turn.state.misses,
        "moved": timezone.now(),
        "turn_seq": first_seq,
    }
    if turn.new_question or turn.entered:
        changes["asked_at"] = revision
    if turn.missed:
        changes["missed_at"] = revision
    if turn.state.succeeded != run.succeeded:
        changes["succeeded"] = turn.state.succeeded
    entered = [key for key in turn.entered if key in steps]
    if scored := [key for key in entered if key not in run.scored_steps and can_be_passed(steps[key])]:
        changes["scored_steps"] = run.scored_steps + scored
    if turn.state.step is None:
        changes["status"] = Run.Status.CANCELLED if turn.state.cancelled else Run.Status.COMPLETED
        changes["ended"] = timezone.now()
    if not update_if(run, changes, revision=run.revision):
        raise Overtaken
