import random
import threading
import uuid
from contextlib import suppress

import pytest
import yaml
from django.db import connection
from django.test.utils import CaptureQueriesContext

from activities.publishing import publish
from mastery import records
from mastery.models import Completion, Mastery
from mastery.tests.building import HALVES, MISCONCEPTION
from people.merging import merge
from people.models import User
from rooms import allowances, answering, assigning
from rooms.courses import practice
from rooms.live import leading
from rooms.models import Answer, Regrade
from rooms.review import overriding, regrading
from rooms.safety import erasing, exporting
from rooms.tests.coursework import Lessons, Player, assert_consistent, shown, state

pytestmark = pytest.mark.usefixtures("model")


@pytest.fixture
def lessons(teacher):
    return Lessons(teacher)


def with_off_topic(lessons, counts=False):
    """Here a misconception is asked again, and "cats" is off the topic."""
    source = yaml.safe_load(HALVES)
    for step in source["sections"][0]["steps"]:
        step["buckets"].append("off_topic")
        step["match"]["off_topic"] = ["cats"]
        step["transitions"]["off_topic"] = {"counts_as_attempt": counts}
        step["transitions"]["bigger_is_more"]["next_section_and_step"] = f"halves:{step['step_id']}"
    lessons.activities["halves"] = publish(yaml.safe_dump(source), owner=lessons.teacher, slug="halves").activity


def test_three_unaided_passes_master_a_skill_and_a_second_try_is_aided(lessons):
    with_off_topic(lessons)
    player = lessons.player()
    answering.save(player.seat, player.run.pk, player.run.revision, uuid.uuid4(), "bigger", "sure")
    player.work()
    player.says("yes", "yes", "yes")
    first = player.user.evidence.earliest("pk")
    assert (first.sure, first.misconception, first.items, first.critical) == (True, MISCONCEPTION, 8, True)
    assert shown(player.user) == [(0, False), (1, True), (1, False), (1, False)]
    assert state(player.user) == "learning"
    player.play("yes")
    assert state(player.user) == "mastered"
    assert_consistent(lessons.course)


@pytest.mark.parametrize("brings_a_hint", [False, True])
def test_going_off_the_topic_aids_only_by_bringing_a_hint(lessons, brings_a_hint):
    with_off_topic(lessons, brings_a_hint)
    player = lessons.player()
    player.says("cats", "yes")
    assert shown(player.user) == [(1, brings_a_hint)]
    assert_consistent(lessons.course)


def test_being_asked_to_say_more_aids_only_a_classmate(lessons):
    together = lessons.assign("together")
    one, other = lessons.player(together), lessons.player(together)
    one.says("perhaps #unsure", "yes", "perhaps #unsure")
    other.play("yes")
    assert (shown(one.user), shown(other.user)) == ([(1, False)], [(1, True)])
    assert_consistent(lessons.course)


def test_a_provisional_grade_counts_only_while_a_teacher_has_decided_it(lessons, teacher):
    player = lessons.player()
    answer = player.says("perhaps #correct #unsure", "well #correct #unsure")[-1]
    assert (answer.provisional, shown(player.user)) == (True, [])
    overriding.decide(teacher, answer, "correct")
    assert shown(player.user) == [(1, False)]
    overriding.undo(teacher, answer)
    assert (shown(player.user), state(player.user), player.user.evidence.count()) == ([], "not_started", 1)


def test_in_a_led_room_answers_are_unaided_until_shown_or_asked_again(lessons, teacher):
    led = lessons.assign("led")
    one, two, three = (lessons.player(led) for _ in range(3))
    one.play("no")
    two.play("yes")
    leading.reveal(one.run, True)
    three.play("yes")
    leading.ask_again(teacher, one.run)
    one.play("yes")
    assert [shown(each.user) for each in (one, two, three)] == [[(0, False), (1, True)], [(1, False)], [(1, True)]]
    assert_consistent(lessons.course)


def test_a_room_with_no_class_pays_nothing_and_a_class_pays_a_fixed_few(lessons, teacher):
    def queries(player):
        player.send("yes")
        with CaptureQueriesContext(connection) as made:
            player.work()
        return [query["sql"] for query in made if "FOR NO KEY UPDATE" not in query["sql"]]

    link = lessons.player(assigning.assign(lessons.activities["halves"], teacher))
    plain = queries(link)
    assert not any("mastery_" in sql for sql in plain)
    assert len(queries(lessons.player())) == len(plain) + 6


def test_earlier_answers_count_and_keep_their_terms_through_an_edit(teacher):
    lessons = Lessons(teacher, offered=False)
    player = lessons.player(lessons.assign("own", "thirds"))
    player.says("yes", "yes", "yes")
    assert not Mastery.objects.exists()
    lessons.offer()
    lessons.edit(lambda draft: draft["skills"][1].update(threshold=0.99))
    assert player.user.masteries.values_list("state", "estimate").get() == ("mastered", 0.8)
    assert player.user.evidence.count() == 3


def test_evidence_follows_a_renamed_skill(lessons, teacher):
    player = lessons.player()
    player.says("yes", "yes", "yes")
    publish(HALVES.replace("skill: halves", "skill: halving"), owner=teacher, slug="halves")
    assert state(player.user, "halving") == "mastered"


def test_a_teachers_bucket_score_sets_the_answers_too_until_it_is_taken_away(lessons, teacher):
    with_off_topic(lessons)
    before, after = lessons.player(), lessons.player()
    early = before.play("bigger")
    lessons.score("bigger_is_more", 0.5)
    late = after.play("bigger")
    overriding.decide(teacher, late, "correct")
    overriding.undo(teacher, late)
    answers = Answer.objects.filter(pk__in=[early.pk, late.pk]).values_list("score", flat=True)
    assert (list(answers.all()), shown(before.user), shown(after.user)) == ([0.5, 0.5], *[[(0.5, False)]] * 2)
    lessons.edit(lambda draft: draft["activities"][0].update(scores={}))
    assert (list(answers.all()), shown(after.user)) == ([0, 0], [(0, False)])


def test_a_reset_sets_aside_evidence_and_completion(lessons, teacher):
    player = lessons.player()
    player.says(*["yes"] * 8)
    allowances.reset(lessons.assignment(), player.user, teacher)
    assert (shown(player.user), state(player.user), Completion.objects.get().withdrawn) == ([], "not_started", True)
    assert_consistent(lessons.course)


def test_a_guests_evidence_joins_the_students(lessons, teacher):
    student, guest = lessons.player(), lessons.player(lessons.assign("own"))
    student.says("yes", "yes")
    guest.says("yes", "yes", "yes")
    records.declare(guest.user, lessons.course.skills.get(key="halves"), "low")
    merge(guest.user, student.user, teacher)
    assert Mastery.objects.values_list("state", "answers", "declared").get() == ("mastered", 5, "low")
    assert_consistent(lessons.course)


def test_a_teacher_exports_and_erases_only_their_own_class(lessons, teacher):
    elsewhere = Lessons(User.objects.create(username="other", role="teacher"), lessons.course)
    together = lessons.assign("together")
    here, classmate = lessons.player(together), lessons.player(together)
    here.play("no")
    classmate.play("yes")
    elsewhere.player(user=elsewhere.enrol(here.user)).play("yes")
    exported = exporting.export(teacher, here.user)
    assert ([each["score"] for each in exported["evidence"]], len(exported["mastery"])) == ([0], 1)
    erasing.erase(teacher, here.user)
    assert (shown(here.user), here.user.masteries.get().failures) == ([(1, False)], 0)
    assert shown(classmate.user) == [(1, True)]
    assert_consistent(lessons.course)


def regrade(teacher, answer, bucket):
    job = Regrade.objects.create(teacher=teacher, identity=answer.step.identity, answer_ids=[answer.pk])
    score = float(bucket == "correct")
    job.changes.create(answer=answer, was_bucket=answer.bucket, score=score, grade={"bucket": bucket, "stage": "model"})
    regrading.apply(job)


@pytest.mark.parametrize("seed", range(2))
def test_the_stored_state_is_always_the_fold_and_a_fresh_rebuild(lessons, teacher, seed):
    chance, users = random.Random(seed), [lessons.enrol(), lessons.enrol()]
    with_off_topic(lessons, bool(seed % 2))
    lessons.score("bigger_is_more", 0.7, "halves:q2")
    assignments = [lessons.assignment(), lessons.assign("together")]
    players = [lessons.player(assignment, user) for assignment in assignments for user in users]
    for _ in range(30):
        graded = list(Answer.objects.filter(status="done").order_by("pk"))
        bucket = chance.choice(["correct", "incorrect", "bigger_is_more", "off_topic"])
        act, player = chance.random() if graded else 1, chance.choice(players)
        if act < 0.15:
            overriding.decide(teacher, chance.choice(graded), bucket)
        elif act < 0.25:
            overriding.undo(
                teacher, chance.choice([each for each in graded if hasattr(each, "confirmation")] or graded)
            )
        elif act < 0.35:
            regrade(teacher, chance.choice(graded), chance.choice(["correct", "incorrect"]))
        else:
            assigning.begin(player.room, player.user)
            player.play(chance.choice(["yes", "yes", "yes", "no", "bigger", "cats", "hm #correct #unsure"]))
        assert_consistent(lessons.course)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")
@pytest.mark.django_db(transaction=True)
def test_turns_in_two_rooms_at_once_lose_nothing(lessons, monkeypatch):
    user = lessons.enrol()
    players = [lessons.player(each, user) for each in (lessons.assignment(), lessons.assign("own"))]
    both_read = threading.Barrier(2)

    def read_together(rows, read=records._by_pair):
        found = read(rows)
        with suppress(threading.BrokenBarrierError):
            both_read.wait(0.3)  # They meet here only if nothing keeps them apart.
        return found

    def work(player):
        player.work()
        connection.close()

    for player in players:
        player.send("yes")
    monkeypatch.setattr(records, "_by_pair", read_together)
    monkeypatch.setattr("rooms.turns.in_database", lambda call, *given: call(*given))  # On each thread's connection.
    threads = [threading.Thread(target=work, args=[player]) for player in players]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert user.masteries.get().answers == 2


def test_probes_count_and_two_course_rooms_become_one(lessons, teacher):
    skill, student, guest = lessons.course.skills.get(key="halves"), lessons.enrol(), lessons.enrol()
    practice.start(lessons.offering, student, skill)
    player = Player(practice.start(lessons.offering, guest, skill, "probe"), guest)
    player.says("yes", "yes", "yes")
    merge(guest, student, teacher)
    assert list(student.evidence.order_by("pk").values_list("probe", flat=True)) == ["apply", "understand", "construct"]
    assert (state(student), lessons.course.rooms.count()) == ("mastered", 1)
    assert_consistent(lessons.course)
