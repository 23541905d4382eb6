"""The school that the access table is tried on: two classes, and one person in each role."""

import io
import uuid

from django.contrib.auth.hashers import make_password
from django.contrib.contenttypes.models import ContentType
from django.test import Client
from django.utils import timezone
from PIL import Image

from activities import attachments, drafts
from activities.editor.preview.run import Preview
from activities.models import ModelCall, Step
from activities.publishing import publish
from codeexec.programs import Artifact
from mastery import publishing as courses
from mastery.definition import ActivityEntry, Outline
from mastery.tests import building
from people import setup
from people.invitations import inviting
from people.models import SchoolClass, SiteSettings, StaffInvitation, User
from rooms import answering, assigning, posting
from rooms.access import Seat
from rooms.chat import saying
from rooms.code import artifacts
from rooms.code import runs as code_runs
from rooms.courses.offering import offer
from rooms.models import ChatPicture, CodeRun, Drafting, Flag, Membership, Message
from rooms.talking import making

ADMINISTRATOR = {"administrator"}
TEACHER = {"teacher"}
OTHER_TEACHER = {"other teacher"}
REPORTER = {"reporter"}  # Granted the class.
OTHER_REPORTER = {"other reporter"}
MEMBER = {"member"}  # In the class and its rooms.
CLASSMATE = {"classmate"}  # In the class, but in none of its rooms.
OTHER_STUDENT = {"other student"}
GUEST = {"guest"}  # In no class. They came by an open link.
STRANGER = {"stranger"}  # Signed out.

NOBODY = set()
ITS_TEACHERS = ADMINISTRATOR | TEACHER
TEACHERS = ITS_TEACHERS | OTHER_TEACHER
STAFF = TEACHERS | REPORTER | OTHER_REPORTER
IN_ROOM = ITS_TEACHERS | MEMBER
PUPILS = MEMBER | CLASSMATE | OTHER_STUDENT
SIGNED_IN = STAFF | PUPILS | GUEST
EVERYONE = SIGNED_IN | STRANGER

NAME, OTHER_NAME, ANSWER, CHAT, KEY = "Canaryname", "Canaryother", "canaryanswer", "canarychat", "canarykey"
PERSONAL_CODE, PASSWORD = "CANARYCQDE23", "a long enough phrase"
# Nobody else may be shown these, even on a page that is open to them.
CANARIES = {
    NAME: IN_ROOM | REPORTER | CLASSMATE,
    OTHER_NAME: ADMINISTRATOR | OTHER_TEACHER | OTHER_REPORTER | OTHER_STUDENT,
    ANSWER: IN_ROOM | REPORTER,
    CHAT: IN_ROOM,
    KEY: ITS_TEACHERS,
}
OWN_NAMES = {"member": NAME, "other student": OTHER_NAME}

SOURCE = f"""\
title: Rocks
tokens_for_ai_rubric: Look for {KEY}.
sections:
  - section_id: rocks
    title: Rocks
    steps:
      - step_id: molten
        title: Molten rock
        content_blocks: ["![A rock](media/rock.png)"]
        question: What is molten rock called?
        tokens_for_ai: The answer is {KEY}.
        choices: {{Magma: correct, Ice: incorrect}}
        buckets: [correct, incorrect]
        transitions:
          correct: {{content_blocks: [Yes.]}}
          incorrect: {{content_blocks: [Try again.]}}
"""


def png():
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _people():
    roles = {"administrator": ADMINISTRATOR, "teacher": TEACHER | OTHER_TEACHER, "reporter": REPORTER | OTHER_REPORTER}
    return {
        who: User.objects.create(
            username=who.replace(" ", "-"),
            name=OWN_NAMES.get(who, who.title()),
            role=next((role for role, holders in roles.items() if who in holders), "student"),
            is_guest=who in GUEST,
            password=make_password(PASSWORD),
        )
        for who in sorted(SIGNED_IN)
    }


def _session(user):
    """The cookie of somebody who has also just asked for an emailed code."""
    client = Client()
    if user:
        client.force_login(user)
    session = client.session
    session["email"] = "somebody@example.org"
    session.save()
    return session.session_key


def _class(name, teacher, reporter, *students):
    school_class = SchoolClass.objects.create(name=name)
    school_class.teachers.add(teacher)
    school_class.reporters.add(reporter)
    for student in students:
        school_class.enrolments.create(student=student, on_roster=True, personal_code=f"CARD{student.pk:08}")
    return school_class


def _answered(assignment, student, text):
    room = assigning.join(assignment, student)
    run = room.runs.get()
    answering.save(Seat(student, room.pk), run.pk, run.revision, uuid.uuid4(), text)
    run.answers.update(status="done", step=run.at_step, visit=1, bucket="incorrect", score=0, by_model=True)
    room.runs.update(revision=run.revision + 1)
    return room, room.runs.get()


def _chat(room, student):
    saying.send(Seat(student, room.pk), uuid.uuid4(), CHAT)
    return room.messages.latest("seq")


def _ran(room, student):
    code_runs.start(Seat(student, room.pk), run := code_runs.draft("python", f"print('{CHAT}')"))
    return run


def _course(activity, teacher, school_class, member):
    """The member has a wrong answer in the skill `rocks`, has not begun `halves`, and holds a certificate."""
    halves = publish(building.HALVES, owner=teacher).activity
    entries = [ActivityEntry(id=each.slug, slug=each.slug) for each in (activity, halves)]
    course = courses.create(Outline(title="Geology", activities=entries), teacher)
    version = courses.publish(course, teacher)
    offering = offer(course, school_class, teacher)
    completion = member.completions.create(
        course=course, version=version, school_class=school_class, completed=timezone.now()
    )
    return {
        "course": course.slug,
        "offering": offering.pk,
        "skill": course.skills.exclude(key="halves").get().pk,
        "probe_skill": course.skills.get(key="halves").pk,
        "completion": completion.pk,
    }


def _draftings(teacher):
    plan = {"title": "Drafted", "skills": [{"id": "rocks", "title": "Rocks", "criticality": "critical"}]}
    outlined, drafted = (
        Drafting.objects.create(course=courses.create(Outline(title=stage), teacher), status=stage, brief={}, plan=plan)
        for stage in ("proposed", "drafted")
    )
    source = SOURCE.replace("![A rock](media/rock.png)", KEY).replace("    steps:", "    skill: rocks\n    steps:")
    activity = drafts.create(source, teacher)
    row = drafted.skills.create(key="rocks", position=0, waiting=False, activity=activity, source=source, lesson={})
    return {"outlined": outlined.course.slug, "drafted": drafted.course.slug, "drafted_skill": row.pk}


def build():
    """Gives each role's user, each role's session, and the values that the table's {names} stand for."""
    people = _people()
    teacher, member, other_teacher = people["teacher"], people["member"], people["other teacher"]
    SiteSettings.objects.create(pk=1, public_rooms=True, student_rooms=True)
    ours = _class("Ours", teacher, people["reporter"], member, people["classmate"])
    theirs = _class("Theirs", other_teacher, people["other reporter"], people["other student"])
    ours.enrolments.filter(student=member).update(personal_code=PERSONAL_CODE)
    joiner, their_joiner = (User.objects.create(username=name, is_guest=True) for name in ("joiner", "their-joiner"))

    version = publish(SOURCE, owner=teacher)
    activity, spare = version.activity, publish(SOURCE.replace("Rocks", "Spare"), owner=teacher).activity
    library = publish(SOURCE.replace("Rocks", "Library").replace(KEY, "magma")).activity
    for name in ("rock.png", "unused.png"):
        attachments.add(activity, name, png(), keep_name=True)
    draft = drafts.save(drafts.of(activity), SOURCE.replace("Yes.", "Quite so."), teacher)
    step = Step.objects.get(section__version=version)
    preview = Preview(activity, teacher, model=False)

    own = assigning.assign(activity, teacher, school_class=ours, model_chat=True)
    led = assigning.assign(activity, teacher, "led", school_class=ours)
    link = assigning.assign(activity, teacher)
    room, run = _answered(own, member, ANSWER)
    led_room, led_run = _answered(led, member, ANSWER)
    their_activity = publish(library.published.source.replace("Library", "Lava"), owner=other_teacher).activity
    their_assignment = assigning.assign(their_activity, other_teacher, "led", school_class=theirs)
    _their_room, their_run = _answered(their_assignment, people["other student"], "lava")
    room.memberships.update(help_asked=timezone.now())
    chat = _chat(room, member)
    Message.objects.filter(pk=chat.pk).update(has_picture=True)
    ChatPicture.objects.create(message=chat, jpeg=CHAT.encode())
    posting.say(room.pk, reply := Message(kind="reply", replies_to=chat, task={"do": "chat", "to": "MODEL_1"}))

    running, failed = _ran(room, member), _ran(room, member)
    files = artifacts.keep(failed, [Artifact("out.txt", CHAT.encode())])
    code_runs.finish(failed, files, status=CodeRun.Status.COMPLETED, exit_code=1, seconds=1, stdout=CHAT)

    talk = making.make(teacher, "Talk", school_class=ours)
    Membership.objects.create(room=talk, user=member)
    _chat(talk, member)
    talk.invitations.create(user=people["classmate"])
    talk.link_key = "secret"
    talk.save(update_fields=["link_key"])

    token = inviting.invite(people["administrator"], "A new teacher", "teacher")
    names = {
        **{who.replace(" ", "_"): user.pk for who, user in people.items()},
        **_course(activity, teacher, ours, member),
        **_draftings(teacher),
        "class": ours.pk,
        "class_code": ours.code,
        "personal_code": PERSONAL_CODE,
        "joiner": joiner.pk,
        "waiting": ours.enrolments.create(student=joiner, status="waiting").pk,
        "their_class": theirs.pk,
        "their_waiting": theirs.enrolments.create(student=their_joiner, status="waiting").pk,
        "their_run": their_run.pk,
        "slug": activity.slug,
        "spare": spare.slug,
        "library": library.slug,
        "activity": activity.pk,
        "version": version.pk,
        "section": step.section_id,
        "step": step.pk,
        "identity": step.identity,
        "revision": draft.revision,
        "own": own.code,
        "led": led.code,
        "link": link.code,
        "assignment": own.pk,
        "assignment_type": ContentType.objects.get_for_model(own).pk,
        "room": room.pk,
        "run": run.pk,
        "seen": run.revision,
        "answer": run.answers.get().pk,
        "answer_seq": run.answers.get().message.seq,
        "led_room": led_room.pk,
        "led_run": led_run.pk,
        "guests_room": assigning.join(link, people["guest"]).pk,
        "talk": talk.pk,
        "students_room": making.make(member, "Homework", school_class=ours).pk,
        "public": making.make(teacher, "Hall", public=True).pk,
        "chat": chat.seq,
        "reply": reply.seq,
        "running": running.message.seq,
        "failed": failed.message.seq,
        "job": failed.job_id,
        "artifact": files[0].pk,
        "picture": room.pictures.create(png=png()).pk,
        "flag": Flag.objects.create(message=chat, concern="reported", text=CHAT).pk,
        "call": ModelCall.objects.create(purpose="chat", model="model", seconds=1, ok=True).pk,
        "token": token,
        "invitation": StaffInvitation.objects.get().pk,
        "setup": setup.token(),
        "key": uuid.uuid4(),
        "preview": preview.describe(preview.start(None))["run"],
    }
    return people, {who: _session(people.get(who)) for who in EVERYONE}, names
