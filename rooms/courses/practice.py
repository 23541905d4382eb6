"""Practice and the probe: a sitting of items in the learner's course room, one run to each."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from activities import engine
from activities.rendering import render
from activities.versions import load
from activities.world import real_world
from mastery import probe, records, rule
from mastery.models import Item, Mastery, Offering, Skill
from mastery.scoring import PASSING_SCORE
from people.models import User
from rooms import notices, posting, runs
from rooms.access import Refused
from rooms.courses.access import offerings_for
from rooms.courses.room import room_for
from rooms.courses.sittings import Next, Sitting, awaits_teacher
from rooms.models import Answer, Message, Room, Run
from rooms.tutor import aid


@transaction.atomic
def start(offering: Offering, learner: User, skill: Skill, purpose: str = Run.Purpose.PRACTICE) -> Room:
    """Begin a sitting in place of any other, or resume this one. Raises Refused."""
    if not offerings_for(learner).filter(pk=offering.pk).exists():
        raise Refused(_("This course is not open to you."))
    if skill.archived or skill.course_id != offering.course_id:
        raise Refused(_("That skill is not part of this course."))
    room = room_for(offering, learner)
    posting.take_places(room.pk, 0)
    if room.runs.filter(status=Run.Status.PLAYING, skill=skill, purpose=purpose).exists():
        return room
    if room.runs.filter(status=Run.Status.PLAYING, purpose=Run.Purpose.PROBE, answers__status="waiting").exists():
        raise Refused(_("Your last answer is still being marked. Try again in a moment."))
    if purpose == Run.Purpose.PROBE and (reason := why_no_probe(learner, skill)):
        raise Refused(reason)
    runs.cancel(room)
    sitting = Sitting(room, learner, skill, purpose, began=posting.take_places(room.pk, 0))
    first = sitting.next()
    if first.ask is None:
        raise Refused(_("This skill has no question that can be asked just now. Please tell your teacher."))
    opening = notices.REVIEWING if sitting.reviewing else notices.PRACTISING
    _ask(sitting, first, "", notices.TESTING_OUT if purpose == Run.Purpose.PROBE else opening)
    return room


def why_no_probe(learner: User, skill: Skill, standing: rule.Standing | Mastery | None = None) -> str | None:
    """Why they can neither begin nor resume a probe. Give their standing if it is at hand."""
    if not skill.has_probe:
        return _("This skill has no questions for testing out.")
    standing = standing or records.standing(learner.pk, skill.pk)
    if standing.state == rule.MASTERED:
        return _("You have already mastered this skill.")
    if standing.state != rule.PROBING and not probe.may_begin(standing.state, standing.review_since, timezone.now()):
        if standing.state == rule.NEEDS_REVIEW:
            return _("You can test out a week after getting stuck. Until then, practice is the way.")
        return _("You have begun this skill, so practice is the way to master it.")
    if awaits_teacher(learner, skill):
        return _("Your teacher has still to check one of your answers. You can practise meanwhile.")
    return None


def after_turn(answer: Answer) -> None:
    """Go on to the next item or end the sitting, in the turn's transaction and once its evidence is stored."""
    run = answer.run
    assert run.skill is not None
    sitting = Sitting(run.room, answer.author, run.skill, run.purpose, run.sitting)
    stuck = run.purpose == Run.Purpose.PRACTICE and _show_solution(answer, sitting.standing)
    if run.status == Run.Status.PLAYING:
        # A teacher's own scores can pass an answer that the activity would ask again.
        if not (stuck or (answer.score or 0) >= PASSING_SCORE):
            return
        activity = load(run.version_id).activity
        runs.record(run, engine.move_on(activity, run.state, real_world(activity, model=False)))
    sitting.runs = list(run.room.runs.filter(sitting=run.sitting).only("room", "started").order_by("pk"))
    following = Next(ending="left") if answer.bucket == "exit" else sitting.next()
    if following.ask:
        _ask(sitting, following, run.state.language, notices.NEXT_QUESTION)
        return
    run.ending = following.ending
    run.save(update_fields=["ending"])
    _say(run, [_notice(notices.ENDINGS[run.ending])])


def _show_solution(answer: Answer, standing: rule.Standing) -> bool:
    """If this answer has left them stuck on its item."""
    if not standing.stuck_on or answer.provisional or answer.score is None or answer.score >= PASSING_SCORE:
        return False
    assert answer.step is not None
    if not Item.objects.filter(pk=standing.stuck_on, identity=answer.step.identity).exists():
        return False
    run = answer.run
    solution = engine.worked_solution(load(run.version_id).activity, run.state, answer.step.key)
    told = [] if run.room.alone else [_notice(notices.TEACHER_TOLD)]
    _say(run, [*filter(None, map(runs.message_for, solution)), *told])
    return True


def _ask(sitting: Sitting, following: Next, language: str, notice: str) -> None:
    asked, name = following.ask, str(sitting.learner)
    assert asked is not None
    before = [engine.Text("notice", notice)]
    if following.eased:
        eased = engine.Text("notice", notices.WITH_AN_EXAMPLE if following.example else notices.ANOTHER_WAY)
        before = [*before, eased] if not sitting.runs else [eased]
    if example := following.example:
        before += engine.worked_example(load(example.version_id).activity, example.step.key, name, language)
    activity = load(asked.version_id).activity
    world = real_world(activity, model=False)
    probing = sitting.purpose == Run.Purpose.PROBE
    turn = engine.ask_alone(activity, world, name, asked.step.key, "probe" if probing else "practice", language)
    turn.shown[:0] = before
    run = Run.objects.create(
        room=sitting.room,
        version_id=asked.version_id,
        purpose=sitting.purpose,
        skill=sitting.skill,
        sitting=sitting.began,
    )
    runs.record(run, turn)
    aid.carry_over(run)


def _notice(text: str) -> Message:
    return Message(kind=Message.Kind.NOTICE, text=text, html=render(text))


def _say(run: Run, messages: list[Message]) -> None:
    for message in messages:
        message.run = run
    posting.say(run.room_id, *messages)
