import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from people.classes import enrolling, managing
from people.classes.entering import page_for
from people.codes import grouped
from people.models import AuditEntry, User


@pytest.fixture
def school_class(teacher, client):
    client.force_login(teacher)
    return managing.create("Year 8", teacher)


def join(school_class, name):
    browser = Client()
    browser.post(reverse("join-class", args=[school_class.code]), {"name": name})
    return browser


def act(client, enrolment, do, **fields):
    page = reverse("class-student", args=[enrolment.school_class_id, enrolment.student_id])
    return client.post(page, {"do": do, **fields})


def test_typing_a_name_never_makes_you_that_student(school_class, teacher):
    listed = enrolling.add_student(school_class, teacher, "Sam").student
    people = [User.objects.get(pk=join(school_class, name).session["_auth_user_id"]) for name in ("Sam", "sam")]
    assert listed not in people
    assert [person.name for person in people] == ["Sam (2)", "sam (3)"]


def test_a_class_may_require_personal_codes(school_class):
    school_class.joining = "personal"
    school_class.save()
    assert "_auth_user_id" not in join(school_class, "Sam").session
    assert not school_class.enrolments.exists()


def test_approving_lets_in_only_those_on_screen(school_class, client):
    school_class.joining = "approved"
    school_class.save()
    seen, unseen = join(school_class, "Seen"), join(school_class, "Unseen")
    assert "Seen" not in client.get(reverse("class-projector", args=[school_class.pk])).text
    who = school_class.enrolments.get(student__name="Seen").pk
    client.post(reverse("class-students", args=[school_class.pk]) + "?do=approve", {"who": f"{who} x"})
    asking = reverse("still-waiting", args=[school_class.pk])
    assert [browser.get(asking).json()["waiting"] for browser in (seen, unseen)] == [False, True]


def test_a_deactivated_student_stays_out_until_reactivated(school_class, client):
    browser, link = join(school_class, "Sam"), reverse("join-class", args=[school_class.code])
    act(client, school_class.enrolments.get(), "deactivate")
    assert "You are not in this class" in browser.post(link).text
    act(client, school_class.enrolments.get(), "reactivate")
    assert browser.get(link).url == "/"
    assert AuditEntry.objects.filter(subject__name="Sam").count() == 2


@pytest.mark.parametrize("do", ["new-code", "archive"])
def test_the_old_link_takes_nobody(school_class, client, do):
    client.post(reverse("class-settings", args=[school_class.pk]), {"do": do})
    join(school_class, "Sam")
    assert not school_class.enrolments.exists()


def test_only_its_teachers_see_a_class(school_class, client, teacher, colleague):
    reporter = User.objects.create(username="office", role="reporter")
    student = enrolling.add_student(school_class, teacher, "Sam").student
    names = ("class", "class-settings", "class-projector", "class-students", "class-cards")
    pages = [reverse(name, args=[school_class.pk]) for name in names]
    pages += [reverse(name, args=[school_class.pk, student.pk]) for name in ("class-student", "class-card")]

    def statuses(user):
        browser = Client()
        browser.force_login(user)
        return {browser.get(page).status_code for page in pages}

    assert statuses(colleague) == statuses(student) == {404}
    terms = {"name": "Year 9", "joining": "open", "reporters": [reporter.pk]}
    assert "at least one teacher" in client.post(pages[1], terms).text
    assert client.post(pages[1], terms | {"teachers": [colleague.pk]}).url == reverse("classes")
    assert statuses(colleague) == {200}
    assert statuses(teacher) == statuses(reporter) == {404}
    assert reporter.classes_reported.get().name == "Year 9"


def test_a_colleague_on_the_roster_cannot_be_taken_over(school_class, client, colleague):
    enrolment = school_class.enrolments.create(student=colleague, on_roster=True, personal_code="ABCDEFGHJKMN")
    assert {act(client, enrolment, do, name="X").status_code for do in ("new-device", "replace-code", "rename")} == {
        400
    }
    assert page_for("ABCDEFGHJKMN") is None


def test_a_guest_is_renamed_and_given_a_card(school_class, client):
    join(school_class, "xX Sam Xx")
    act(client, school_class.enrolments.get(), "rename", name="Sam")
    act(client, school_class.enrolments.get(), "roster")
    enrolment = school_class.enrolments.get()
    assert (enrolment.student.name, enrolment.student.is_guest) == ("Sam", False)
    code = grouped(enrolment.personal_code)
    assert code in client.get(reverse("class-cards", args=[school_class.pk])).text
    assert page_for(code.lower()) == f"/me/{enrolment.personal_code}/"


def test_a_guest_merges_only_into_a_classmate(school_class, client, teacher):
    join(school_class, "Sammy")
    guest = school_class.enrolments.get()
    outsider = enrolling.add_student(managing.create("Other", teacher), teacher, "Sam").student
    assert act(client, guest, "merge", into=outsider.pk).context["merge"].errors
    listed = enrolling.add_student(school_class, teacher, "Sam")
    act(client, guest, "merge", into=listed.student_id)
    assert school_class.enrolments.get() == listed


@pytest.mark.parametrize("name", ["class", "class-students", "class-cards"])
def test_queries_do_not_grow_with_students(school_class, client, teacher, name):
    counts = []
    for _round in range(3):
        enrolling.add_student(school_class, teacher, "Sam")
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse(name, args=[school_class.pk]))
        counts.append(len(queries))
    assert counts[1] == counts[2]
