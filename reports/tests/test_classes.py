from datetime import UTC, datetime

import pytest
from django.core.management import call_command
from django.urls import reverse

from people.models import AuditEntry, Enrolment, Role, SchoolClass, User
from reports.tests.test_exports import read_csv
from reports.tests.test_views import PAGES, text_of
from rooms.models import Allowance


def set_for(school, class_name, names, mode="own", **terms):
    link = school.link(mode=mode)
    link.school_class = SchoolClass.objects.create(name=class_name)
    link.school_class.teachers.add(school.teacher)
    for name, value in terms.items():
        setattr(link, name, value)
    link.save()
    students = [User.objects.create(username=name, name=name, number=f"00{n}") for n, name in enumerate(names)]
    for student in students:
        Enrolment.objects.create(school_class=link.school_class, student=student, details={"Class": "=North"})
    return link, students


def exported(capsysbinary, columns, *flags):
    call_command("completion_report", *flags)
    return [[row[column] for column in columns] for row in read_csv(capsysbinary.readouterr().out)]


def test_a_class_report_has_everyone_and_how_they_stand(school, capsysbinary):
    due = datetime(2020, 1, 1, tzinfo=UTC)
    link, (al, bo, _cy, di, ed) = set_for(school, "Year 7", ["Al", "Bo", "Cy", "Di", "Ed"], pass_mark=60, due=due)
    set_for(school, "Year 8", ["Other"])
    school.play(school.join(link, al), ("a", 1), ("b", 0))
    school.play(school.join(link, bo), ("a", 1), ("b", 1))
    Allowance.objects.create(assignment=link, student=bo, due=datetime(2026, 8, 1, tzinfo=UTC))
    Allowance.objects.create(assignment=link, student=di, excused=True)
    ed.enrolments.update(status="inactive")
    columns = ["Learner", "Number", "Class", "Status", "Passed", "Late", "Overdue", "Excused", "Roster: Class"]
    assert exported(capsysbinary, columns, "--class", "year  7") == [
        ["Al", "000", "Year 7", "completed", "no", "yes", "no", "no", "'=North"],
        ["Bo", "001", "Year 7", "completed", "yes", "no", "no", "no", "'=North"],
        ["Cy", "002", "Year 7", "not started", "", "no", "yes", "no", "'=North"],
        ["Di", "003", "Year 7", "not started", "", "no", "no", "yes", "'=North"],
    ]
    assert AuditEntry.objects.get(action="Exported results").school_class == link.school_class


def test_a_shared_room_tells_answered_present_and_absent_apart(school, capsysbinary):
    link, (al, bo, _cy, di) = set_for(school, "Year 7", ["Al", "Bo", "Cy", "Di"], mode="together")
    assert exported(capsysbinary, ["Attendance"]) == [[""]] * 4
    school.join(link, bo)
    school.play(school.join(link, al), ("a", 1))
    school.join(link, di)
    assert exported(capsysbinary, ["Attendance"]) == [["answered"], ["present"], ["absent"], ["absent"]]


def test_only_chosen_students_are_expected(school, client):
    link, (_al, bo) = set_for(school, "Year 7", ["Al", "Bo"], whole_class=False)
    link.students.add(bo)
    client.force_login(school.teacher)
    context = client.get(reverse("report")).context
    assert ([row.learner for row in context["groups"][0].shown], context["page"].paginator.count) == (["Bo"], 1)


@pytest.mark.parametrize("name", PAGES)
def test_reporting_staff_read_only_the_classes_granted(school, client, name):
    granted, other = set_for(school, "Year 7", ["Pupil One"])[0], set_for(school, "Year 8", ["Pupil Two"])[0]
    reporter = User.objects.create(username="office", role=Role.REPORTER)
    granted.school_class.reporters.add(reporter)
    client.force_login(reporter)
    text = text_of(client, name)
    assert [word in text for word in ("Pupil One", "Pupil Two", "Year 8")] == [True, False, False]
    assert AuditEntry.objects.filter(actor=reporter, action="Exported results").count() == (name != "report")
    assert "Pupil" not in text_of(client, name, **{"class": other.school_class_id})
    assert client.get("/", follow=True).redirect_chain[-1][0] == reverse("report")
    assert client.get(reverse("assignment", args=[granted.code])).status_code == 404
