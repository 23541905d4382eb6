from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from people.models import AuditEntry, Enrolment, SchoolClass, User
from rooms import agenda, allowances, assigning, runs
from rooms.access import Refused, Seat
from rooms.models import Assignment
from rooms.results.rows import rows_of
from rooms.tests.test_pages import as_user

DAY = timedelta(days=1)


@pytest.fixture
def year7(teacher):
    school_class = SchoolClass.objects.create(name="Year 7")
    school_class.teachers.add(teacher)
    return school_class


def enrol(school_class, name, status="active"):
    student = User.objects.create(username=name, name=name)
    Enrolment.objects.create(school_class=school_class, student=student, status=status)
    return student


@pytest.fixture
def al(year7):
    return enrol(year7, "Al")


@pytest.fixture
def set_work(assignment, teacher, year7):
    return lambda **terms: assigning.assign(assignment.activity, teacher, school_class=year7, **terms)


@pytest.fixture
def filled(assignment, year7):
    return {"activity": assignment.activity.slug, "school_class": year7.pk, "mode": "own", "counting": "first"}


def test_the_form_reads_dates_in_the_sites_time_zone(teacher, filled, al, settings):
    settings.TIME_ZONE = "Europe/Madrid"
    extra = {"due": "2030-07-01T12:00", "only_some": "on", "students": [al.pk], "group_size": 3}
    assert as_user(teacher).post(reverse("new-assignment"), filled | extra).status_code == 302
    made = Assignment.objects.latest("pk")
    assert made.due == datetime(2030, 7, 1, 10, tzinfo=UTC)
    assert (list(made.students.all()), made.whole_class, made.group_size, made.model_chat) == ([al], False, None, False)
    assert "2030-07-01T12:00" in as_user(teacher).get(reverse("change-assignment", args=[made.code])).text


@pytest.mark.parametrize(
    ("fault", "field"),
    [
        ({"opens": "2030-01-02T00:00", "due": "2030-01-01T00:00"}, "due"),
        ({"due": "0030-01-01T00:00"}, "due"),
        ({"refuse_late": "on"}, "due"),
        ({"only_some": "on"}, "students"),
        ({"pass_mark": 101}, "pass_mark"),
        ({"runs_allowed": 0}, "runs_allowed"),
        ({"school_class": "x"}, "school_class"),
    ],
)
def test_a_fault_is_named(teacher, filled, fault, field):
    assert list(as_user(teacher).post(reverse("new-assignment"), filled | fault).context["form"].errors) == [field]


def test_another_teachers_class_is_not_offered(colleague, filled, al, year7):
    assert "school_class" in as_user(colleague).post(reverse("new-assignment"), filled).context["form"].errors
    assert (
        not as_user(colleague)
        .get(reverse("new-assignment"), {"class": year7.pk})
        .context["form"]
        .fields["students"]
        .queryset
    )


def test_once_begun_the_terms_change_but_not_the_mode(teacher, set_work, al, year7):
    work = set_work()
    assigning.join(work, al)
    as_user(teacher).post(
        reverse("change-assignment", args=[work.code]), {"mode": "led", "counting": "best", "pass_mark": 70}
    )
    work.refresh_from_db()
    assert (work.mode, work.school_class, work.counting, work.pass_mark) == ("own", year7, "best", 70)


def test_students_start_only_what_is_open_to_them(set_work, al, year7):
    now = timezone.now()
    for work, student, reason in [
        (set_work(opens=now + DAY), al, "opens on"),
        (set_work(due=now - DAY, refuse_late=True), al, "has passed"),
        (set_work(whole_class=False), al, "not been set"),
        (set_work(mode="together"), enrol(year7, "Waiting", "waiting"), "not been set"),
    ]:
        with pytest.raises(Refused, match=reason):
            assigning.join(work, student)
    assert assigning.join(set_work(due=now - DAY), al).runs.count() == 1


def test_a_stopped_run_is_used_up_until_a_reset(set_work, al, teacher):
    work = set_work(runs_allowed=1)
    room = assigning.join(work, al)
    runs.cancel(room)
    assert "used all your runs" in as_user(al).post(reverse("again", args=[room.pk]), follow=True).text
    as_user(teacher).post(reverse("assignment-student", args=[work.code, al.pk]), {"reset": ""})
    assert rows_of([work])[0].standing.runs_left == 1
    assert assigning.join(work, al) == room
    assert list(room.runs.order_by("pk").values_list("status", flat=True)) == ["cancelled", "playing"]
    assert AuditEntry.objects.filter(action="Reset", subject=al, actor=teacher).exists()


def test_an_extension_lets_one_student_in(set_work, al, teacher, colleague, year7):
    work = set_work(due=timezone.now() - DAY, refuse_late=True)
    url, form = reverse("assignment-student", args=[work.code, al.pk]), {"extend": "yes", "due": "2100-01-01T09:00"}
    assert as_user(colleague).post(url, form).status_code == 404
    assert as_user(teacher).get(reverse("assignment-student", args=[work.code, colleague.pk])).status_code == 404
    assert "must be later" in as_user(teacher).post(url, form | {"due": "2001-01-01T09:00"}).text
    as_user(teacher).post(url, form)
    assert Seat(al, assigning.join(work, al).pk).why_no_answering() is None
    with pytest.raises(Refused):
        assigning.join(work, enrol(year7, "Bo"))


def test_groups_fill_in_turn_and_a_finished_one_takes_nobody(set_work, year7):
    work = set_work(mode="together", group_size=2)
    a, b, c = (assigning.join(work, enrol(year7, name)) for name in "ABC")
    runs.cancel(c)
    assert a == b
    assert len({a, c, assigning.join(work, enrol(year7, "D"))}) == 3


def test_a_students_home_sorts_their_work(set_work, al, teacher):
    now = timezone.now()
    overdue, later, sooner = (set_work(due=now + days * DAY) for days in (-1, 2, 1))
    upcoming, excused = set_work(opens=now + DAY), set_work(due=now - DAY)
    set_work(whole_class=False)
    allowances.excuse(excused, al, True, teacher)
    room = assigning.join(later, al)
    lists = {key: [entry.row.assignment for entry in entries] for key, _heading, entries in agenda.of(al)}
    assert lists == {"overdue": [overdue], "due": [sooner, later], "upcoming": [upcoming], "done": [excused]}
    assert room.get_absolute_url() in as_user(al).get("/").text


def test_one_box_takes_every_code_and_slows_guessing(set_work, year7, client):
    work = set_work()
    assert client.get("/", {"code": work.code.lower()}).url == work.get_absolute_url()
    assert client.get("/", {"code": year7.code}).url == reverse("join-class", args=[year7.code])
    for _guess in range(10):
        assert "Nothing has that code" in client.get("/", {"code": "WRONG"}).text
    assert "Too many tries" in client.get("/", {"code": work.code}).text


def test_the_start_page_shows_who_waits(teacher, colleague, year7):
    enrol(year7, "Bo", "waiting")
    assert "1 waiting to join" in as_user(teacher).get("/admin/").text
    assert "Year 7" not in as_user(colleague).get("/admin/").text


def test_the_built_in_models_class_size_is_stated_only_when_it_is_used(teacher, assignment, monkeypatch):
    for outside in (True, False):
        monkeypatch.setattr("activities.llm.endpoints.outside", lambda outside=outside: outside)
        for url in (reverse("new-assignment"), reverse("assignment", args=[assignment.code])):
            assert (f"about {assigning.BUILTIN_MODEL_CLASS_SIZE} " in as_user(teacher).get(url).text) != outside


def test_assigning_to_a_class_by_command(assignment, year7):
    call_command("assign_activity", assignment.activity.slug, "--class", "Year 7")
    assert year7.assignments.count() == 1


def test_the_number_of_queries_does_not_grow(set_work, al, teacher, year7):
    work = set_work(mode="together", group_size=2)
    assigning.join(work, al)
    page = reverse("assignment", args=[work.code])
    visits = [(as_user(al), "/"), *[(as_user(teacher), url) for url in (page, "/admin/", reverse("report"))]]

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert {client.get(url).status_code for client, url in visits} == {200}
        return len(made)

    queries()
    few = queries()
    for name in "BCDE":
        assigning.join(work, enrol(year7, name))
        assigning.join(set_work(), al)
    assert queries() == few
