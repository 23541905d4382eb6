from datetime import timedelta

import pytest
import yaml
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from activities.publishing import publish
from mastery.tests import building
from mastery.tests.building import MISCONCEPTION, small_course, source
from people.models import Enrolment, Role, SchoolClass, User
from reports.teaching.paths import Paths
from rooms import assigning, runs
from rooms.access import Seat
from rooms.courses.offering import assignments_of, offer
from rooms.models import Allowance, Answer, Message, Run
from rooms.tests.conftest import Student

FORK = """
title: Fork
sections:
- section_id: s
  title: S
  steps:
  - {step_id: intro, title: Intro, content_blocks: [Hello]}
  - step_id: pick
    title: Pick
    question: Which way?
    buckets: [left, right]
    match: {left: [l], right: [r]}
    transitions: {left: {next_section_and_step: "s:left"}, right: {next_section_and_step: "s:right"}}
  - {step_id: left, title: Left, content_blocks: [L], next_section_and_step: "s:last"}
  - {step_id: right, title: Right, content_blocks: [R]}
  - step_id: last
    title: Last
    question: Is it so?
    buckets: [correct, incorrect]
    match: {correct: ["yes"], incorrect: ["no"]}
    transitions: {correct: {next_section_and_step: end}, incorrect: {content_blocks: [Again]}}
"""


@pytest.fixture
def offering(teacher, client, monkeypatch):
    halves = yaml.safe_load(building.HALVES)
    for step in halves["sections"][0]["steps"]:
        step["transitions"]["bigger_is_more"]["score"] = 0
    monkeypatch.setattr(building, "HALVES", yaml.safe_dump(halves, sort_keys=False))
    school_class = SchoolClass.objects.create(name="Year 5")
    school_class.teachers.add(teacher)
    client.force_login(teacher)
    return offer(small_course(teacher), school_class, teacher)


def enrol(offering, name, *answers):
    student = Student.__new__(Student)
    student.user = User.objects.create(username=name, name=name)
    Enrolment.objects.create(school_class=offering.school_class, student=student.user)
    if answers:
        student.room = assigning.join(assignments_of([offering]).get(activity__title="Halves"), student.user)
        student.seat = Seat(student.user, student.room.pk)
    for text in answers:
        student.play(text)
    return student.user


def play(link, *answers):
    student = Student(link, "A student")
    for text in answers:
        student.play(text)
    return student


def page_of(client, offering, **asked):
    return client.get(reverse("offering", args=[offering.pk]), asked)


def test_the_map_tells_wrong_from_never_asked_and_lists_who_needs_help(client, offering):
    knower = enrol(offering, "Knower", "yes", "yes", "yes")
    enrol(offering, "Absent")
    enrol(offering, "Mistaken", "bigger")
    enrol(offering, "Wrong", "no")
    page = page_of(client, offering).context
    assert [(row.name, *row.cells[0][:3:2]) for row in page["rows"]] == [
        ("Absent", "unasked", ""),
        ("Knower", "knows", "3/3"),
        ("Mistaken", "thinks", "0/1"),
        ("Wrong", "learning", "0/1"),
    ]
    skill, shares = page["summaries"][0]
    assert [share.students for share in shares] == [1, 1, 1, 1]
    assert page["rows"][1].cells[0].href == reverse("student-skill", args=[offering.pk, knower.pk, skill.pk])
    weakest = page_of(client, offering, order=skill.pk).context["rows"]
    assert [row.name for row in weakest] == ["Mistaken", "Wrong", "Absent", "Knower"]
    assert [need.name for need in page["needs"]] == ["Mistaken"]
    assert "1 needs help" in client.get(reverse("studio")).text


def test_hidden_answers_are_not_quoted_and_provisional_grades_are_apart(client, offering):
    enrol(offering, "Mistaken", "no", "bigger")
    (found,) = page_of(client, offering).context["misconceptions"]
    assert (found.name, [each.text for each in found.examples]) == (MISCONCEPTION, ["bigger"])
    Message.objects.filter(answer__text="bigger").update(hidden=True)
    Answer.objects.filter(text="no").update(provisional=True)
    page = page_of(client, offering).context
    assert (page["misconceptions"][0].examples, page["provisional"]) == ([], 1)


def test_more_time_puts_off_being_overdue(client, offering):
    enrol(offering, "Late")
    link, later = assignments_of([offering]).first(), timezone.now() + timedelta(days=1)
    Allowance.objects.create(assignment=link, student=enrol(offering, "Allowed"), due=later)
    offering.due = timezone.now() - timedelta(days=1)
    offering.save()
    assert [(need.name, need.overdue) for need in page_of(client, offering).context["needs"]] == [("Late", True)]


def test_a_large_class_is_paged_with_no_more_queries(client, offering):
    enrol(offering, "Mistaken", "no", "bigger")
    page_of(client, offering)
    with CaptureQueriesContext(connection) as few:
        page_of(client, offering)
    before = len(few)
    for number in range(50):
        enrol(offering, f"Student {number}", *["no", "bigger"] * (number < 2))
    with CaptureQueriesContext(connection) as many:
        page = page_of(client, offering, page="x", order="²").context
    assert (len(page["rows"]), len(many)) == (40, before)


def test_paths_count_branches_and_stops_in_the_teachers_own_rooms(client, teacher):
    activity = publish(FORK, owner=teacher).activity
    link = assigning.assign(activity, teacher, "own")
    play(link, "l", "yes")
    play(link, "l", "no")
    runs.cancel(play(link, "r").room)
    play(link)
    play(assigning.assign(activity, User.objects.create(username="other", role=Role.TEACHER), "own"), "r")
    client.force_login(teacher)
    response = client.get(reverse("activity-paths", args=[activity.slug]))
    paths = response.context["paths"]
    assert paths.entered == {"s:intro": 4, "s:pick": 4, "s:left": 2, "s:right": 1, "s:last": 3, "end": 1}
    assert [paths.taken["s:pick", "s:left"], paths.taken["s:pick", "s:right"]] == [2, 1]
    assert (paths.open, paths.cancelled) == ({"s:pick": 1, "s:last": 1}, {"s:last": 1})
    assert [(key, marks.missed, marks.students) for key, marks in paths.hardest()] == [("s:last", 1, 2)]
    assert "<strong>3</strong> Stopped on the way" in response.text
    assert "#view=form&amp;step=s:last" in response.text


def test_paths_follow_steps_into_a_later_version(teacher):
    activity = publish(source("s", {"a": {}, "b": {}, "c": {}}), owner=teacher).activity
    link = assigning.assign(activity, teacher, "own")
    play(link, "yes")
    play(link, "yes", "yes")
    version = publish(source("s", {"a": {}, "c": {}}), owner=teacher, slug=activity.slug).activity.published
    paths = Paths(version, Run.objects.all())
    assert (paths.entered["s:a"], paths.open) == (2, {None: 1, "s:c": 1})
