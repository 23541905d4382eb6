import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from activities.llm.gateway import ModelUnavailable
from activities.publishing import publish
from activities.versions import load
from people.models import AuditEntry, SchoolClass, User
from rooms import assigning, notices
from rooms.models import Answer, AskedQuestion, Confirmation, Grade, Message, Regrade
from rooms.review import access, asking, examples, overriding, queue, regrading, sampling
from rooms.safety import erasing, exporting
from rooms.tests.conftest import VOLCANOES, Student

pytestmark = pytest.mark.usefixtures("model")
SOURCE = VOLCANOES.read_text()
MISJUDGED = "melted stone #incorrect"


@pytest.fixture
def assignment(teacher):
    return assigning.assign(publish(SOURCE, owner=teacher).activity, teacher)


@pytest.fixture
def desk(client, teacher):
    client.force_login(teacher)
    return client


def play(assignment, text=MISJUDGED):
    return Student(assignment, "A student").play(text)


def stage(answer):
    return answer.grades.latest("pk").stage


def fresh(answer):
    return Answer.objects.get(pk=answer.pk)


def many(answer, count, **fields):
    """Copies of a graded answer, without the cost of playing them."""
    row = Answer.objects.values().get(pk=answer.pk) | fields | {"id": None}
    start = Answer.objects.count() + 10
    made = Answer.objects.bulk_create(
        Answer(**row | {"key": f"{n:032}", "seen": n}) for n in range(start, start + count)
    )
    Grade.objects.bulk_create(Grade(answer=each, bucket=each.bucket, stage="model") for each in made)
    Message.objects.bulk_create(
        Message(room=answer.run.room, seq=1000 + each.seen, kind="answer", answer=each) for each in made
    )
    return made


def test_an_override_changes_the_score_tells_the_student_and_leaves_the_run(first, teacher):
    answer = first.play(MISJUDGED)
    Answer.objects.update(appealed=timezone.now(), provisional=True)
    state = first.run.state_json
    for _twice in range(2):
        overriding.decide(teacher, answer, "correct")
    answer = fresh(answer)
    assert (answer.bucket, answer.score, answer.appealed, answer.provisional) == ("correct", 1, None, False)
    old, new = answer.grades.order_by("pk")
    assert (old.bucket, old.superseded_by, new.stage) == ("incorrect", new, "teacher")
    note = first.room.messages.get(audience=first.user)
    assert (note.text, note.label) == (notices.NOW_RIGHT, MISJUDGED)
    assert answer.message.amendment
    assert AuditEntry.objects.get(action="Changed a grade").subject == first.user
    assert first.run.state_json == state


def test_undo_restores_the_grade_and_the_appeal_and_forgets_the_example(assignment, teacher):
    answer = play(assignment)
    Answer.objects.update(appealed=timezone.now())
    overriding.decide(teacher, answer, "correct")
    overriding.decide(teacher, answer, "set_language")
    overriding.undo(teacher, answer)
    answer = fresh(answer)
    assert (answer.bucket, answer.score, bool(answer.appealed), stage(answer)) == ("incorrect", 0, True, "model")
    assert answer.grades.count() == 4
    assert stage(play(assignment)) == "model"


def test_an_empty_queue_says_so_and_loads_no_script_for_it(desk):
    page = desk.get("/admin/review/").text
    assert "Nothing to review" in page
    assert "js/review/queue" not in page


def test_a_bad_decision_changes_nothing(desk, assignment, colleague):
    ours, theirs = play(assignment), play(assigning.assign(assignment.activity, colleague))
    for data, status in [
        ({"answer": ours.pk, "bucket": "splendid"}, 400),
        ({"answer": [ours.pk, theirs.pk], "bucket": "correct"}, 404),
        ({"answer": "one", "bucket": "correct"}, 404),
    ]:
        assert desk.post("/admin/review/decide/", data).status_code == status
    assert not Confirmation.objects.exists()


def test_examples_stay_with_their_teachers(teacher, colleague):
    library = publish(SOURCE).activity
    head = User.objects.create(username="head", role="administrator")

    def in_class(*teachers):
        school_class = SchoolClass.objects.create(name="A class")
        school_class.teachers.set(teachers)
        link = assigning.assign(library, head)
        student = Student(link, "A student")
        type(link).objects.filter(pk=link.pk).update(school_class=school_class)
        return student.play(MISJUDGED)

    overriding.decide(head, in_class(teacher), "correct")
    assert stage(in_class(teacher)) == stage(play(assigning.assign(library, teacher))) == "confirmed"
    assert stage(in_class(colleague)) == stage(in_class(teacher, colleague)) == stage(in_class()) == "model"
    assert stage(play(assigning.assign(library, head))) == "model"

    nobodys = assigning.assign(library, None)
    overriding.decide(head, answer := play(nobodys), "correct")
    assert answer.grades.earliest("pk").stage == "model"
    assert stage(play(nobodys)) == "confirmed"
    assert stage(play(assigning.assign(library, None))) == "model"


@pytest.mark.parametrize(("reply", "then"), [("holds", "confirmed"), ("none", "model")])
def test_examples_cross_versions_and_wait_when_the_wording_changes(desk, assignment, teacher, reply, then):
    def republish(old, new):
        publish(SOURCE.replace(old, new), activity=assignment.activity)
        assignment.activity.refresh_from_db()

    overriding.decide(teacher, answer := play(assignment), "correct")
    republish("Praise them.", "Cheer.")
    assert stage(play(assignment)) == "confirmed"
    republish("Magma is correct.", "Only magma is correct.")
    assert stage(play(assignment)) == "model"
    assert "1 example to check" in desk.get("/admin/").text
    page, example = f"/admin/review/step/{answer.step.identity}/", Confirmation.objects.get().pk
    assert "Do these examples still hold?" in desk.get(page).text
    desk.post(f"{page}examples/", {"shown": example, reply: example})
    assert stage(play(assignment)) == then
    assert not queue.held_back(teacher)
    assert fresh(answer).bucket == "correct"


def test_a_grade_that_depended_on_metadata_is_reused_only_with_the_same(teacher):
    link = assigning.assign(publish(SOURCE.replace("Magma is correct.", "It is {{metadata.word}}.")).activity, teacher)

    def with_word(word):
        student = Student(link, "A student")
        run = student.run
        run.state_json = run.state_json.replace('"metadata": {}', f'"metadata": {{"word": "{word}"}}')
        run.save()
        return student.play(MISJUDGED)

    overriding.decide(teacher, answer := with_word("stone"), "correct")
    assert asking.question_of(answer)[1].metadata == {"word": "stone"}
    assert [stage(with_word(word)) for word in ("stone", "ice")] == ["confirmed", "model"]
    exported = exporting.export(teacher, answer.author)
    assert (len(exported["decisions"]), len(exported["questions_asked"])) == (1, 1)
    erasing.erase(teacher, answer.author)
    assert not examples.confirmed(teacher, answer.step.identity)
    assert not AskedQuestion.objects.filter(answer=answer.pk)


def test_an_example_reaches_the_model_but_not_another_students_record(assignment, teacher, model):
    overriding.decide(teacher, play(assignment), "correct")
    later = play(assignment, "runny basalt")
    assert "melted stone" in model.calls("classify")[-1].prompt
    assert "melted stone" not in str(exporting.export(teacher, later.author))


def test_the_queue_puts_appeals_first_groups_alike_answers_and_keeps_its_query_count(desk, assignment, teacher):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for page in ("", "steps/", f"step/{answer.step.identity}/"):
                assert desk.get(f"/admin/review/{page}").status_code == 200
        return len(made)

    answer = play(assignment)
    many(answer, 2, text="it is hot rock", provisional=True)
    many(answer, 1, text="it is not hot rock", provisional=True)
    many(answer, 1, text="magna", appealed=timezone.now())
    found = [[each.text for each in group.answers] for group in queue.groups(access.graded_for(teacher))]
    assert found[:3] == [["magna"], ["it is hot rock"] * 2, ["it is not hot rock"]]
    assert "3 provisional grades" in desk.get("/admin/").text
    queries()  # The first request also fills caches.
    few = queries()
    many(answer, 100, provisional=True)
    assert queries() == few


def test_a_reply_is_labelled_and_does_not_hide_a_not(desk, assignment, teacher):
    answer = play(assignment)
    many(answer, 1, text="it is not hot rock\nI think", added="I think", provisional=True)
    many(answer, 1, text="it is hot rock\nnot sure", added="not sure", provisional=True)
    assert [len(group.answers) for group in queue.groups(access.graded_for(teacher).filter(queue.DOUBTED))] == [1, 1]
    assert "Asked to say more:</span> <bdi>not sure" in desk.get("/admin/review/").text


def test_a_steps_cards_come_together_after_the_appeals(first, teacher):
    rock, gas = first.play("magma"), first.play("vapour")
    for answer, count, text in [(rock, 4, "lava"), (gas, 3, "smoke"), (rock, 2, "cheese")]:
        many(answer, count, text=text, provisional=True)
    many(gas, 1, text="mist", appealed=timezone.now())
    found = queue.groups(access.graded_for(teacher).filter(queue.DOUBTED))
    assert [group.answers[0].text for group in found] == ["mist", "lava", "cheese", "smoke"]


def test_examples_carried_to_a_new_question_still_regrade_the_old(desk, assignment, teacher):
    decided, other = play(assignment), play(assignment)
    identity = decided.step.identity
    overriding.decide(teacher, decided, "correct")
    publish(SOURCE.replace("called underground", "named underground"), activity=assignment.activity)
    assert "1 example is left out" in desk.get(f"/admin/improve/{identity}/").text
    held = [Confirmation.objects.get().pk]
    examples.reconsider(teacher, identity, access.step_for(teacher, identity).step, held, held)
    regrading.start(teacher, identity)
    regrading.work_through(Regrade.objects.get().pk)
    page = desk.get(f"/admin/review/step/{identity}/regrade/")
    assert [(change.answer, change.grade["bucket"]) for change in page.context["changes"]] == [(other, "correct")]
    assert "1 answer was to an earlier wording" in page.text


def test_agreement_counts_the_random_sample_alone(desk, assignment, teacher):
    answer = play(assignment)
    copies = many(answer, 1000)
    sample = list(sampling.drawn(Answer.objects.all()))
    assert 60 < len(sample) < 140
    assert sample == list(sampling.drawn(Answer.objects.all()))
    for each, bucket in zip(sample, ["incorrect"] * 3 + ["correct"], strict=False):
        overriding.decide(teacher, each, bucket)
    overriding.decide(teacher, next(each for each in copies if each not in sample), "correct")
    assert sampling.agreement(teacher, answer.step.identity) == {"checked": 4, "agreed": 3}
    assert "3 of 4 random checks" in desk.get(f"/admin/review/step/{answer.step.identity}/").text
    assert "75%" in desk.get("/admin/review/steps/").text


def test_a_regrade_is_previewed_survives_an_outage_and_spares_decisions(
    desk, assignment, teacher, colleague, monkeypatch
):
    taught, changed, decided_later, unticked = (play(assignment) for _each in range(4))
    same, theirs = play(assignment, "lava #incorrect"), play(assigning.assign(assignment.activity, colleague))
    overriding.decide(teacher, taught, "correct")
    page = f"/admin/review/step/{taught.step.identity}/regrade/"
    assert "0 of 4 graded again" in desk.post(page, {"do": "start"}, follow=True).text
    job = Regrade.objects.get()

    def away(*_arguments):
        raise ModelUnavailable("The model is busy just now.")

    with monkeypatch.context() as patch:
        patch.setattr("activities.grading.grade", away)
        regrading.work_through(job.pk)
    assert "The model is busy" in desk.get(page).text
    regrading.work_through(job.pk)
    assert "3 of 4 would change" in desk.get(page).text
    assert fresh(changed).bucket == "incorrect"

    overriding.decide(teacher, decided_later, "incorrect")
    desk.post(page, {"do": "apply", "leave": job.changes.get(answer=unticked).pk})
    assert [fresh(each).score for each in (changed, decided_later, unticked, same, theirs)] == [1, 0, 0, 0, 0]
    assert Message.objects.get(audience=changed.author).text == notices.NOW_RIGHT
    assert not Regrade.objects.exists()


def test_a_regrade_uses_new_instructions_only_for_the_same_question(assignment, teacher, model):
    answer = play(assignment)
    improved = SOURCE.replace("Magma is correct.", "Stone will do.")
    for source, used in [(improved, True), (improved.replace("called underground", "made of"), False)]:
        publish(source, activity=assignment.activity)
        regrading.start(teacher, answer.step.identity)
        regrading.work_through(Regrade.objects.get().pk)
        assert ("Stone will do." in model.calls("classify")[-1].prompt) is used
        Regrade.objects.all().delete()


def test_the_queue_reads_only_a_few_activities_at_a_time(teacher, desk, monkeypatch):
    monkeypatch.setattr(queue, "ACTIVITIES_SHOWN", 2)
    for slug in "abc":
        Student(assigning.assign(publish(SOURCE, owner=teacher, slug=slug).activity, teacher), slug).play(MISJUDGED)
    Answer.objects.update(provisional=True)
    load.cache_clear()
    cards = desk.get("/admin/review/").context["groups"]
    assert len(cards) == load.cache_info().currsize == 2
    overriding.decide(teacher, cards[0].answers[0], "correct")
    assert {card.answers[0] for card in desk.get("/admin/review/").context["groups"]} == set(
        Answer.objects.filter(provisional=True)
    )
