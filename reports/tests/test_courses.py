from datetime import UTC, datetime

import pytest

from people.models import Enrolment, Role, User
from reports.tests.test_exports import read_csv
from reports.tests.test_views import text_of
from rooms.tests.conftest import model  # noqa: F401
from rooms.tests.coursework import Lessons


@pytest.mark.usefixtures("model")
def test_a_course_from_answers_to_every_sheet(school, client):
    def sheet(name, *columns):
        return [[row[column] for column in columns] for row in read_csv(text_of(client, f"{name}-csv").encode())]

    lessons = Lessons(school.teacher)
    player = lessons.player()
    for _ in range(8):
        player.play("yes")
    User.objects.filter(pk=player.user.pk).update(name="Student 2")
    offering = lessons.course.offerings.get()
    absent = User.objects.create(username="absent", name="Student 10")
    Enrolment.objects.create(school_class=offering.school_class, student=absent, details={"Site": "North"})
    lessons.course.offerings.update(due=datetime(2020, 1, 1, tzinfo=UTC))
    client.force_login(school.teacher)

    assert sheet("courses", "Learner", "Status", "Course version", "Overdue", "Skills never asked") == [
        ["Student 2", "completed", "1", "no", "1"],
        ["Student 10", "not started", "", "yes", "2"],
    ]
    assert sheet("report", "Passed", "Mastered")[:2] == [["yes", "yes"], ["", "no"]]
    assert sheet("skills", "State", "Answers wrong")[:2] == [["mastered", "0"], ["never asked", ""]]
    assert sheet("gradebook", "Halves") == [["100.0"], ["not started"]]
    assert sheet("answers", "Answer", "Graded by", "Skill") == [["yes", "rule", "Halves"]] * 8
    assert "Certificate" in text_of(client, "course-report", group="roster:Site")
    for page in ("report", "course-report"):
        text = text_of(client, page, roster="Site=North", status="not started")
        assert ("Student 10" in text, "Student 2" in text) == (True, False)

    reporter = User.objects.create(username="office", role=Role.REPORTER)
    offering.school_class.reporters.add(reporter)
    client.force_login(reporter)
    assert sheet("answers", "Answer", "Bucket") == [["", "correct"]] * 8
