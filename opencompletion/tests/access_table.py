"""Who should be allowed what. Everyone whom a row does not name must be refused."""

# ruff: noqa: E501, F403, F405 (a row is one line, in the world's words)
from mastery.models import Offering
from opencompletion.tests.access_rows import Act, editor, form, records, shows, takes, tampered
from opencompletion.tests.access_world import *
from people.models import SchoolClass, SiteSettings, User
from rooms.alone import goals
from rooms.models import Drafting, Goal, Membership, Run
from rooms.tests import goalwork


def no_administrator():
    User.objects.filter(role="administrator").update(role="teacher", is_superuser=False)


def default_settings():
    SiteSettings.objects.all().delete()


def a_token():
    User.objects.get(username="teacher").api_tokens.create(pk=1, name="Quiz", digest="0")


def tutor_on():
    Offering.objects.update(tutor=True)


def runs_ended():
    Run.objects.update(status="cancelled")


def member_removed():
    Membership.objects.filter(user__name=NAME).update(removed=True)


def member_deactivated():
    User.objects.get(name=NAME).enrolments.update(status="inactive")


def member_in_both_classes():
    SchoolClass.objects.get(name="Theirs").enrolments.create(student=User.objects.get(name=NAME))


def a_goal():
    SiteSettings.objects.update(learning_alone=True)
    goal = goals.name(User.objects.get(name=NAME), CHAT)
    Goal.objects.filter(pk=goal.pk).update(id=1)
    Drafting.objects.filter(course=goal.course).update(stopped=True)


def a_written_goal():
    a_goal()
    goalwork.write(Goal.objects.get(), ["halves"])


NEW = "another long phrase"
ACCOUNT = {"name": "New", "username": "new", "password1": NEW, "password2": NEW}
NEW_PASSWORD = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
TERMS = {"activity": "{slug}", "school_class": "{class}", "mode": "own", "counting": "best"}

# fmt: off
PAGES = [
    # The site
    shows("/", EVERYONE),
    shows("/healthz", EVERYONE, status=503),
    shows("/schema/activity.json", EVERYONE),
    shows("/model-status/", SIGNED_IN),
    form("/language/", EVERYONE, {"language": "es"}, changes=False),
    shows("/admin/", STAFF),
    form("/admin/settings/", ADMINISTRATOR, {"part": "school", "help_text": "Ask us.", "time_zone": "UTC"}),
    takes("/admin/settings/retention/", ADMINISTRATOR, {"retention_months": "12", "confirmed": ""}),
    shows("/admin/status/", ADMINISTRATOR),
    form("/admin/usage/", ADMINISTRATOR, {"currency": "EUR", "monthly_cap": "20"}),
    shows("/admin/audit/", TEACHERS),
    shows("/admin/audit/?class={class}", ITS_TEACHERS),
    form("/admin/invitations/", ADMINISTRATOR, {"name": "New", "role": "administrator"}),
    takes("/admin/invitations/{invitation}/withdraw/", ADMINISTRATOR),

    # Ways in, where the address or the form holds the secret
    form("/welcome/{token}/", EVERYONE, ACCOUNT),
    form("/welcome/wrong/", NOBODY, ACCOUNT),
    form("/setup/{setup}/", EVERYONE, ACCOUNT, given=no_administrator),
    form("/setup/{setup}/", NOBODY, ACCOUNT),
    form("/admin/login/", EVERYONE, {"username": "classmate", "password": PASSWORD}),
    form("/sign-in/email/", EVERYONE, {"email": "somebody@example.org"}, changes=False),
    form("/sign-in/email/code/", EVERYONE, {"code": "000000"}, post=NOBODY, explains=True),
    form("/sign-in/keep-work/", SIGNED_IN, {"mine": "1", "guest": "{joiner}"}, post=NOBODY, explains=True),
    form("/me/", EVERYONE, {"code": "{personal_code}"}),
    form("/me/{personal_code}/", EVERYONE, {}, shown=NAME),
    form("/password/", SIGNED_IN, NEW_PASSWORD),
    takes("/sign-out/", EVERYONE, changes=False),
    form("/class/{class_code}/", EVERYONE, {"name": "New"}, post=OTHER_STUDENT | GUEST | STRANGER, explains=True),
    form("/join/{own}/", EVERYONE, {"name": "New"}, post=CLASSMATE | OTHER_STUDENT | GUEST | STRANGER, explains=True),
    form("/join/{link}/", EVERYONE, {"name": "New"}, post=EVERYONE - GUEST, explains=True),
    shows("/class/{class}/waiting/", SIGNED_IN),

    # Classes
    form("/admin/classes/", TEACHERS, {"name": "New"}),
    form("/admin/class/{class}/", ITS_TEACHERS, {"name": "New"}, sees=NAME),
    form("/admin/class/{class}/settings/", ITS_TEACHERS, {"name": "Ours", "joining": "open", "teachers": "{other_teacher}"}),
    shows("/admin/class/{class}/projector/", ITS_TEACHERS),
    form("/admin/class/{class}/students/?do=approve", ITS_TEACHERS, {"who": "{waiting}"}),
    shows("/admin/class/{class}/cards/", ITS_TEACHERS, sees=NAME),
    shows("/admin/class/{class}/cards/{member}/", ITS_TEACHERS, sees=NAME),
    form("/admin/class/{class}/student/{member}/", ITS_TEACHERS, {"do": "new-device"}, sees=NAME),
    form("/admin/class/{class}/roster/", ITS_TEACHERS, {"file": ("roster.csv", b"Name\nNew Student\n")}, changes=False),
    form("/admin/student/{member}/data/", ITS_TEACHERS, {"name": NAME}, sees=NAME),
    takes("/admin/student/{member}/export/", ITS_TEACHERS),

    # A learner's pages
    shows("/courses/{offering}/", MEMBER | CLASSMATE),
    shows("/courses/{offering}/skills/{skill}/", MEMBER | CLASSMATE),
    takes("/courses/{offering}/skills/{probe_skill}/level/", MEMBER | CLASSMATE, {"level": "high"}),
    shows("/admin/offering/{offering}/", ITS_TEACHERS, sees=NAME),
    shows("/admin/activity/{slug}/paths/", ITS_TEACHERS),
    shows("/admin/activity/{slug}/paths/?class={class}", ITS_TEACHERS),
    shows("/admin/offering/{offering}/student/{member}/", ITS_TEACHERS, sees=NAME),
    shows("/admin/offering/{offering}/student/{member}/skills/{skill}/", ITS_TEACHERS, sees=ANSWER),
    shows("/admin/offering/{offering}/student/{other_student}/", NOBODY),
    shows("/certificates/{completion}/", ITS_TEACHERS | REPORTER | MEMBER, sees=NAME),

    # Practice and the probe
    takes("/courses/{offering}/skills/{probe_skill}/practise/", MEMBER | CLASSMATE),
    takes("/courses/{offering}/skills/{probe_skill}/probe/", MEMBER | CLASSMATE),

    # Making a course
    form("/goals/", TEACHERS, {"text": "Knots"}),
    shows("/goals/1/", MEMBER, given=a_goal),
    takes("/goals/1/retry/", MEMBER, given=a_goal),
    takes("/goals/1/quiz/", MEMBER, given=a_written_goal),
    takes("/goals/1/delete/", MEMBER, given=a_goal),
    shows("/admin/courses/", TEACHERS),
    form("/admin/courses/new/", TEACHERS, {"title": "New"}),
    form("/admin/courses/import/", TEACHERS, {"file": b"not a zip"}, changes=False),
    shows("/admin/course/{course}/", ITS_TEACHERS),
    form("/admin/course/{course}/details/", ITS_TEACHERS, {"title": "New", "revision": "0"}),
    form("/admin/course/{course}/skill/", ITS_TEACHERS, {"title": "New", "criticality": "critical", "revision": "0"}),
    form("/admin/course/{course}/add/", ITS_TEACHERS, {"revision": "0"}, changes=False),
    form("/admin/course/{course}/activity/?id=halves", ITS_TEACHERS, {"pass_mark": "70", "revision": "0"}),
    takes("/admin/course/{course}/arrange/", ITS_TEACHERS, {"remove": "halves", "revision": "0"}),
    form("/admin/course/{course}/sources/", ITS_TEACHERS, {"file": b"%PDF- cut short"}, changes=False),
    takes("/admin/course/{course}/sources/remove/", ITS_TEACHERS, {"name": "gone.pdf"}, changes=False),
    takes("/admin/course/{course}/publish/", ITS_TEACHERS, {"revision": "0"}),
    takes("/admin/course/{course}/archive/", ITS_TEACHERS),
    takes("/admin/course/{course}/delete/", ITS_TEACHERS, changes=False),
    takes("/admin/course/{course}/export/", ITS_TEACHERS),

    # Drafting a course
    form("/admin/courses/draft/", TEACHERS, {"topic": "Rocks", "kind": "auto", "density": "3", "learners": "neutral"}),
    shows("/admin/course/{drafted}/drafting/", ITS_TEACHERS),
    form("/admin/course/{outlined}/drafting/", ITS_TEACHERS, {"title": "New", "revision": "0", "remove": "rocks"}),
    shows("/admin/course/{drafted}/drafting/progress/", ITS_TEACHERS),
    *(takes("/admin/course/{drafted}/drafting/act/", ITS_TEACHERS, {"do": do}) for do in ("publish", "discard")),
    form("/admin/course/{drafted}/drafting/{drafted_skill}/", ITS_TEACHERS, {"step": "lesson:explanation", "instruction": "Shorter"}, sees=KEY),

    # Setting a course
    form("/admin/offer/?class={class}", TEACHERS, {"course": "{course}", "school_class": "{class}", "due": "2100-01-01T09:00"}, post=ITS_TEACHERS, explains=True),
    form("/admin/offering/{offering}/terms/", ITS_TEACHERS, {"due": "2100-01-01T09:00"}),
    form("/admin/offering/{offering}/terms/", ITS_TEACHERS, {"closed": "yes"}),
    form("/admin/offering/{offering}/tutor/", ITS_TEACHERS, {"tutor": "on"}),
    takes("/courses/{offering}/tutor/", MEMBER | CLASSMATE, given=tutor_on),
    takes("/courses/{offering}/skills/{skill}/tutor/", MEMBER | CLASSMATE, given=tutor_on),

    # Assignments and results
    form("/admin/assign/?class={class}", TEACHERS, TERMS, post=ITS_TEACHERS, explains=True),
    takes("/admin/activity/{slug}/assign/", ITS_TEACHERS, {"mode": "own"}),
    form("/admin/assignment/{own}/", ITS_TEACHERS, {"closed": "1"}, sees=NAME),
    form("/admin/assignment/{own}/change/", ITS_TEACHERS, TERMS),
    form("/admin/assignment/{own}/student/{member}/", ITS_TEACHERS, {"excuse": "1"}, sees=NAME),
    shows("/admin/reports/", STAFF),
    shows("/admin/reports/?class={class}&activity={slug}", STAFF),
    shows("/admin/reports/courses/", STAFF),
    *(form(f"/admin/reports/{sheet}.{kind}", STAFF, {}) for sheet in ("courses", "skills", "gradebook", "answers") for kind in ("csv", "xlsx")),
    form("/admin/reports/completion.csv?class={class}", STAFF, {}),
    form("/admin/reports/completion.xlsx?activity={slug}", STAFF, {}),

    # The dashboard
    shows("/admin/live/{own}/", ITS_TEACHERS, sees=NAME),
    shows("/admin/live/{own}/step/{identity}/", ITS_TEACHERS, sees=ANSWER),
    shows("/admin/live/{led}/projector/", ITS_TEACHERS),
    shows("/admin/live/{led}/projector/media/rock.png", ITS_TEACHERS),
    takes("/admin/live/{led}/lead/", ITS_TEACHERS, {"run": "{led_run}", "revision": "{seen}", "do": "reveal"}),
    takes("/admin/live/{own}/pause/", ITS_TEACHERS, {"paused": "1"}),
    takes("/admin/live/{own}/message/", ITS_TEACHERS, {"text": "Hello"}),
    takes("/admin/live/{own}/move-on/", ITS_TEACHERS, {"step": "{identity}"}),
    takes("/admin/live/{own}/helped/", ITS_TEACHERS, {"student": "{member}"}),
    shows("/admin/review/", TEACHERS),
    shows("/admin/review/steps/", TEACHERS),
    takes("/admin/review/decide/", ITS_TEACHERS, {"answer": "{answer}", "bucket": "correct"}),
    shows("/admin/review/answer/{answer}/", ITS_TEACHERS, sees=ANSWER),
    shows("/admin/review/room/{room}/{answer_seq}/", ITS_TEACHERS, status=302),
    shows("/admin/review/step/{identity}/", ITS_TEACHERS, sees=ANSWER),
    takes("/admin/review/step/{identity}/examples/", ITS_TEACHERS, changes=False),
    form("/admin/review/step/{identity}/regrade/", ITS_TEACHERS, {"do": "start"}),
    shows("/admin/flags/", TEACHERS),
    takes("/admin/flags/{flag}/", ITS_TEACHERS, {"do": "handle"}),
    form("/admin/room/{room}/students/", ITS_TEACHERS, {"do": "mute:{member}"}, sees=NAME),

    # An assignment's rooms
    shows("/rooms/{room}/", IN_ROOM, sees=ANSWER),
    shows("/rooms/{room}/", ITS_TEACHERS, given=member_removed),
    shows("/rooms/{room}/", ITS_TEACHERS, given=member_deactivated),
    shows("/rooms/{guests_room}/", ITS_TEACHERS | GUEST),
    takes("/rooms/{room}/again/", IN_ROOM, given=runs_ended),
    takes("/rooms/{room}/stop/", IN_ROOM),
    takes("/rooms/{led_room}/stop/", ITS_TEACHERS),
    shows("/rooms/{room}/pictures/{picture}.png", IN_ROOM),
    shows("/rooms/{room}/media/rock.png", IN_ROOM),
    shows("/rooms/{room}/media/unused.png", NOBODY),
    shows("/rooms/{room}/chat/{chat}.jpg", IN_ROOM, sees=CHAT),
    takes("/rooms/{talk}/chat/picture/", ITS_TEACHERS, {"key": "{key}", "to": "MODEL_1", "text": "Look", "picture": ("rock.png", png())}, explains=True),
    form("/rooms/{room}/download.json", IN_ROOM, {}, changes=False, sees=ANSWER),

    # Rooms for talking
    shows("/rooms/", SIGNED_IN),
    shows("/rooms/?q=canary", SIGNED_IN),
    form("/rooms/new/", TEACHERS | PUPILS, {"school_class": "{class}"}, post=IN_ROOM | CLASSMATE, explains=True),
    form("/rooms/new/", TEACHERS, {"title": "New"}, given=default_settings),
    shows("/rooms/{talk}/", IN_ROOM, sees=CHAT),
    shows("/rooms/{public}/", TEACHERS | PUPILS),
    shows("/rooms/{public}/", ITS_TEACHERS, given=default_settings),
    form("/rooms/{talk}/fork/", IN_ROOM, {"school_class": "{class}"}),
    form("/rooms/{talk}/about/", IN_ROOM, {"title": "New"}, post=ITS_TEACHERS),
    form("/rooms/{students_room}/about/", IN_ROOM, {"title": "New"}),
    takes("/rooms/{talk}/archive/", ITS_TEACHERS),
    takes("/rooms/{students_room}/invite/", IN_ROOM, {"people": "{classmate}"}),
    takes("/rooms/{talk}/invite/{classmate}/withdraw/", ITS_TEACHERS),
    takes("/rooms/{talk}/link/", ITS_TEACHERS),
    form("/rooms/{talk}/invitation/secret/", IN_ROOM | CLASSMATE, {}, changes=False),
    form("/rooms/{talk}/invitation/wrong/", NOBODY, {}),
    takes("/rooms/{talk}/join/", ITS_TEACHERS | CLASSMATE, changes=False),
    takes("/rooms/{room}/join/", NOBODY),
    takes("/rooms/{talk}/decline/", CLASSMATE),
    takes("/rooms/{talk}/leave/", IN_ROOM, changes=False),

    # One's own address, with another class's id in it
    shows("/admin/class/{class}/cards/{other_student}/", ITS_TEACHERS),
    form("/admin/class/{class}/student/{other_student}/", NOBODY, {"do": "new-device"}),
    form("/admin/assignment/{own}/student/{other_student}/", NOBODY, {"excuse": "1"}),
    form("/admin/student/{teacher}/data/", NOBODY, {"name": "Teacher"}),
    shows("/rooms/{guests_room}/pictures/{picture}.png", NOBODY),
    tampered("/admin/class/{class}/students/?do=approve", ITS_TEACHERS, {"who": "{their_waiting}"}),
    tampered("/admin/class/{class}/student/{joiner}/", ITS_TEACHERS, {"do": "merge", "into": "{other_student}"}),
    tampered("/admin/assignment/{own}/change/?class={their_class}", ITS_TEACHERS, TERMS | {"only_some": "1", "students": "{other_student}"}),
    tampered("/admin/room/{room}/students/", ITS_TEACHERS, {"do": "remove:{other_student}"}),
    tampered("/admin/live/{own}/message/", NOBODY, {"text": "Hello", "student": "{other_student}"}),
    tampered("/admin/live/{led}/lead/", NOBODY, {"run": "{their_run}", "revision": "{seen}", "do": "skip"}),
    tampered("/rooms/{talk}/invite/", NOBODY, {"people": "{other_student}"}),
    tampered("/rooms/{talk}/invite/", NOBODY, {"classes": "{their_class}"}),
    form("/rooms/{talk}/fork/", IN_ROOM, {"school_class": "{their_class}"}, post=NOBODY, explains=True, given=member_in_both_classes),

    # Activities
    form("/admin/activities/activity/add/", TEACHERS, {"source": SOURCE.replace(KEY, "magma")}),
    shows("/admin/activities/added/", TEACHERS),
    form("/admin/activities/start/quiz/", TEACHERS, {"title": "New"}),
    form("/admin/activity/{spare}/", ITS_TEACHERS, {"delete": "1"}),
    form("/admin/activity/{library}/", TEACHERS, {"delete": "1"}, post=ADMINISTRATOR),
    form("/admin/activity/{slug}/revise/", ITS_TEACHERS, {"source": SOURCE.replace("Yes.", "Right.")}),
    form("/admin/activity/{slug}/copy/", ITS_TEACHERS, {"title": "New"}),
    shows("/admin/activity/{spare}/download/", ITS_TEACHERS, sees=KEY),
    takes("/admin/activity/{slug}/share/", ITS_TEACHERS, {"colleague": "{other_teacher}"}),
    takes("/admin/activity/{slug}/library/", ITS_TEACHERS),
    takes("/admin/activity/{slug}/archive/", ITS_TEACHERS),
    shows("/admin/activity/{slug}/edit/", ITS_TEACHERS, sees=KEY),
    shows("/admin/activity/{slug}/edit/history/", ITS_TEACHERS),
    takes("/admin/activity/{slug}/edit/history/1/restore/", ITS_TEACHERS, {"revision": "{revision}"}),
    shows("/admin/activity/{slug}/edit/history/draft/download/", ITS_TEACHERS, sees=KEY),
    shows("/admin/activity/{slug}/edit/media/", ITS_TEACHERS),
    shows("/admin/activity/{slug}/edit/media/rock.png", ITS_TEACHERS),
    takes("/admin/activity/{slug}/edit/media/upload/", ITS_TEACHERS, {"file": ("new.png", png())}),
    editor("media/remove", ITS_TEACHERS, {"name": "unused.png"}),
    editor("media/describe", ITS_TEACHERS, {"name": "rock.png", "alt": "A rock"}, changes=False),
    editor("save", ITS_TEACHERS, {"revision": "{revision}", "source": "title: New"}),
    editor("publish", ITS_TEACHERS, {"revision": "{revision}"}),
    editor("conflict", ITS_TEACHERS, {"base": "a", "mine": "b", "theirs": "c"}, changes=False),
    editor("help", ITS_TEACHERS, {"line": 1, "column": 1}, changes=False),
    editor("flow", ITS_TEACHERS, {}, changes=False),
    editor("form/show", ITS_TEACHERS, {}, changes=False),
    editor("form/change", ITS_TEACHERS, {"revision": "{revision}", "name": "title"}, changes=False),
    editor("form/undo", ITS_TEACHERS, {"revision": "{revision}", "source": "title: New", "renames": {}}),
    editor("try/start", ITS_TEACHERS, {}, changes=False),
    editor("try/answer", ITS_TEACHERS, {"run": "{preview}", "text": "Magma", "model": False}, changes=False),
    editor("try/sample", ITS_TEACHERS, {"step": "rocks:molten", "text": "Magma", "model": False}, changes=False),

    # Running code
    shows("/rooms/{room}/artifacts/{artifact}/", IN_ROOM, sees=CHAT),
    shows("/rooms/{public}/artifacts/{artifact}/", NOBODY),
    takes("/api/decide", EVERYONE, json=True, status=401, changes=False),  # Only a token counts, never a session.
    takes("/api/plan", EVERYONE, json=True, status=401, changes=False),
    form("/admin/tokens/", TEACHERS, {"name": "Quiz"}),
    takes("/admin/tokens/1/revoke/", ITS_TEACHERS, given=a_token),
    shows("/admin/improve/{identity}/", ITS_TEACHERS, sees=KEY),
    shows("/admin/improve/{identity}/progress/", ITS_TEACHERS),
    *(takes(f"/admin/improve/{{identity}}/{verb}/", ITS_TEACHERS, changes=False) for verb in ("propose", "accept", "discard")),
    takes("/admin/improve/{identity}/bucket/", ITS_TEACHERS, {"name": "Lava", "meaning": "Says lava."}),
    shows("/api/code/languages", SIGNED_IN, refusals=(401,)),
    shows("/api/code/jobs/{job}", MEMBER, sees=CHAT, refusals=(401,)),
    takes("/api/code/execute", TEACHERS | MEMBER | OTHER_STUDENT | GUEST, {"code": "1"}, json=True, refusals=(401, 403, 405)),
    takes("/api/code/execute", IN_ROOM, {"code": "1", "room": "{room}"}, json=True, refusals=(401, 405)),

    # Django's admin
    shows("/admin/rooms/", ADMINISTRATOR),
    shows("/admin/jsi18n/", ADMINISTRATOR),
    shows("/admin/autocomplete/?app_label=rooms&model_name=answer&field_name=author", ADMINISTRATOR),
    shows("/admin/r/{assignment_type}/{assignment}/", ADMINISTRATOR),
    takes("/admin/logout/", ADMINISTRATOR, changes=False),
    form("/admin/password_change/", ADMINISTRATOR, NEW_PASSWORD),
    shows("/admin/password_change/done/", ADMINISTRATOR),
    shows("/admin/people/user/", ADMINISTRATOR, sees=NAME),
    shows("/admin/people/user/{member}/", ADMINISTRATOR),
    shows("/admin/people/user/{member}/history/", ADMINISTRATOR),
    form("/admin/people/user/add/", ADMINISTRATOR, ACCOUNT | {"role": "administrator"}),
    form("/admin/people/user/{reporter}/change/", ADMINISTRATOR, {"username": "reporter", "role": "administrator"}),
    form("/admin/people/user/{member}/password/", ADMINISTRATOR, ACCOUNT),
    form("/admin/people/user/{joiner}/delete/", ADMINISTRATOR, {"post": "yes"}),
    *records("activities/activity", "{activity}", add=False),
    *records("activities/version", "{version}"),
    *records("activities/section", "{section}"),
    *records("activities/step", "{step}"),
    *records("activities/modelcall", "{call}"),
    *records("rooms/room", "{room}"),
    *records("rooms/run", "{run}"),
    *records("rooms/answer", "{answer}"),
]

ACTS = [
    Act("sync", "room", IN_ROOM, {"after": 0}, changes=False),
    Act("sync", "public", TEACHERS | PUPILS, {"after": 0}, changes=False),
    Act("answer", "room", MEMBER, {"key": "{key}", "text": "Magma", "run": "{run}", "seen": "{seen}"}),
    Act("answer", "room", NOBODY, {"key": "{key}", "text": "Magma", "run": "{their_run}", "seen": "{seen}"}),
    Act("assess", "room", MEMBER),
    Act("assess", "public", NOBODY),
    Act("appeal", "room", MEMBER, {"seq": "{answer_seq}"}),
    Act("help", "room", MEMBER, {"asking": False}),
    Act("chat", "room", IN_ROOM, {"key": "{key}", "text": "Hello"}),
    Act("chat", "public", ITS_TEACHERS, {"key": "{key}", "text": "Hello"}),
    Act("chat", "talk", ITS_TEACHERS, {"key": "{key}", "text": "Hello", "to": "MODEL_1"}),
    Act("edit", "room", MEMBER, {"key": "{key}", "seq": "{chat}", "text": "Hello"}),
    Act("edit", "room", NOBODY, {"key": "{key}", "seq": "{answer_seq}", "text": "Magma"}),
    Act("delete", "room", MEMBER, {"seq": "{chat}"}),
    Act("delete", "room", NOBODY, {"seq": "{answer_seq}"}),
    Act("stop_reply", "room", IN_ROOM, {"seq": "{reply}"}),
    Act("command", "room", IN_ROOM, {"text": "/activity info"}, changes=False),
    Act("command", "room", ITS_TEACHERS, {"text": "/activity metadata"}, changes=False),
    Act("command", "room", IN_ROOM, {"text": "/activity cancel"}),
    Act("command", "led_room", ITS_TEACHERS, {"text": "/activity cancel"}),
    Act("command", "talk", ITS_TEACHERS, {"text": "/title new"}, changes=False),
    Act("run_code", "room", IN_ROOM, {"key": "{key}", "seq": "{chat}", "language": "python", "code": "1"}),
    Act("run_code", "public", ITS_TEACHERS, {"key": "{key}", "seq": 1, "language": "python", "code": "1"}),
    Act("cancel_code", "room", IN_ROOM, {"key": "{key}", "seq": "{running}"}),
    Act("explain_code", "room", ITS_TEACHERS, {"key": "{key}", "seq": "{failed}"}),  # The member awaits another reply.
    Act("report", "room", IN_ROOM, {"seq": "{answer_seq}"}),
    Act("hide", "room", ITS_TEACHERS, {"seq": "{chat}"}),
    Act("moderate", "room", ITS_TEACHERS, {"seq": "{chat}", "measure": "remove"}),
]
# fmt: on
