import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from activities import drafts
from activities.format import editing
from activities.models import Step
from activities.publishing import publish
from bench.mock_model import Reply
from rooms import assigning, sweeper
from rooms.models import Answer, Proposal
from rooms.queues import PROPOSE
from rooms.review import access, overriding
from rooms.review.plan import evidence, proposing
from rooms.safety import erasing
from rooms.tests.conftest import VOLCANOES, Student

pytestmark = pytest.mark.django_db
OLD, NEW = "SECRET KEY. Magma is correct.", "Magma is correct, however it is spelt."
PATH = ("sections", 0, "steps", 0, "tokens_for_ai")


class Lesson:
    def __init__(self, teacher, activity, client, model):
        self.teacher, self.activity, self.client, self.model = teacher, activity, client, model
        self.assignment = assigning.assign(activity, teacher)
        self.identity = Step.objects.get(key="inside:rock").identity
        self.url = f"/admin/improve/{self.identity}/"
        client.force_login(teacher)

    def answered(self, text, decided=None):
        """The mock sorts it as incorrect."""
        answer = Student(self.assignment, "Student").play(f"{text} #incorrect")
        if decided:
            overriding.decide(self.teacher, answer, decided)
        return answer

    def propose(self, text=NEW, *grades):
        self.client.post(f"{self.url}propose/")
        self.model.script(text, purpose="feedback")
        self.model.script(*grades, purpose="classify")
        proposing.work_through(Proposal.objects.get().pk)
        return self.client.get(self.url)

    def accept(self, page, **changes):
        shown = page.context
        form = {"proposal": shown["proposal"].pk, "replaces": shown["drafted"].mark, "text": shown["text"]}
        return self.client.post(f"{self.url}accept/", form | changes)

    def edit(self, change):
        draft = drafts.of(self.activity)
        edited = change(draft.source)
        drafts.save(draft, getattr(edited, "source", edited), self.teacher, getattr(edited, "renames", None))

    @property
    def drafted(self):
        return editing.value_at(drafts.of(self.activity).source, PATH)


@pytest.fixture
def lesson(teacher, assignment, client, model):
    return Lesson(teacher, assignment.activity, client, model)


def test_a_proposal_is_scored_on_answers_that_it_did_not_see_and_accepted(lesson):
    for text in ("magmer", "magmah", "mogma"):
        lesson.answered(text, "correct")
    lesson.answered("ice", "incorrect")
    earlier = len(lesson.model.calls())
    page = lesson.propose(NEW, "incorrect", "correct", "incorrect", "incorrect")

    writing, *scoring = lesson.model.calls()[earlier:]
    assert [json.loads(line) for line in writing.inside("student_answer").splitlines()] == [
        {"answer": f"{text} #incorrect", "sorted_as": "incorrect", "should_be": "correct"}
        for text in ("magmah", "mogma")
    ]
    tried = [(call.inside("student_answer").split()[0], OLD in call.prompt, NEW in call.prompt) for call in scoring]
    assert tried == [("magmer", True, False), ("magmer", False, True), ("ice", True, False), ("ice", False, True)]
    assert not any("mogma" in call.prompt for call in scoring)
    assert page.context["score"] == proposing.Score(tried=2, before=1, after=2)
    assert "too few answers" in page.text
    assert lesson.drafted == OLD

    assert lesson.accept(page).status_code == 302
    assert (lesson.drafted, Proposal.objects.count()) == (NEW, 0)
    assert OLD in lesson.activity.published.source


def test_at_most_24_misses_are_shown_and_a_repeated_answer_is_on_one_side(lesson):
    for number in [*range(38), 0, 1, 2]:
        lesson.answered(f"magma {number}", "correct")
    found = evidence.split(lesson.teacher, access.step_for(lesson.teacher, lesson.identity))
    shown, aside = ({each.answer.text for each in side} for side in (found.shown, found.kept_aside))
    assert (found.misses, len(shown), len(aside), shown & aside) == (38, 24, 14, set())


def test_a_colleague_gets_only_their_own_misses_and_cannot_accept(lesson, colleague):
    lesson.answered("ours", "correct")
    lesson.activity.in_library = True
    lesson.activity.save()
    lesson.edit(lambda source: editing.set_value(source, PATH, "Unpublished thoughts."))
    theirs = Lesson(colleague, lesson.activity, lesson.client, lesson.model)
    theirs.answered("theirs", "correct")
    page = theirs.propose()
    assert "ours" not in lesson.model.calls()[-1].inside("student_answer")
    assert "Unpublished" not in page.text + lesson.model.calls()[-1].prompt
    assert "You cannot edit" in page.text
    assert "too few confirmed answers" in page.text
    for verb in ("accept", "bucket"):
        assert theirs.client.post(f"{theirs.url}{verb}/").status_code == 404


def test_changed_instructions_are_not_replaced_unawares(lesson):
    lesson.answered("magmer", "correct")
    page = lesson.propose()
    lesson.edit(lambda source: editing.set_value(source, PATH, "A colleague's words."))
    warned = lesson.accept(page)
    assert (lesson.drafted, warned.context["changed_since"]) == ("A colleague's words.", True)
    lesson.edit(lambda source: editing.rename_step(source, "inside:rock", "renamed"))
    assert lesson.accept(warned)["Location"].endswith("step=inside%3Arenamed")
    assert lesson.drafted == NEW


def test_a_teacher_who_cannot_edit_is_shown_the_way_to_a_proposal(lesson, colleague):
    Student(assigning.assign(lesson.activity, colleague), "Student").play("magma")
    lesson.client.force_login(colleague)
    assert lesson.url in lesson.client.get(f"/admin/review/step/{lesson.identity}/").text


def test_a_step_that_has_left_the_draft_is_explained(lesson):
    lesson.answered("magmer", "correct")
    page = lesson.propose()
    lesson.edit(lambda source: editing.delete_step(source, "inside:rock"))
    assert "There is no step" in lesson.accept(page).text


def test_a_students_words_need_a_tick(lesson):
    lesson.answered("my aunt in Leeds says magmer", "correct")
    page = lesson.propose("Accept <b>my aunt in Leeds says</b> too.")
    assert "<b>" not in page.text
    assert "Nothing was saved" in lesson.accept(page).text
    assert lesson.drafted == OLD
    lesson.accept(page, keep_quotations="on")
    assert "Leeds" in lesson.drafted


def test_a_proposal_is_erased_with_a_student_whose_answer_it_read(lesson):
    answer = lesson.answered("magmer", "correct")
    lesson.answered("mogma", "correct")
    lesson.propose()
    erasing.erase(lesson.teacher, answer.author)
    assert not Proposal.objects.exists()


@pytest.mark.parametrize(("reply", "said"), [(Reply(status=401), "could not do this"), (Reply(" "), "whole set")])
def test_a_failure_is_explained_and_can_be_tried_again(lesson, reply, said):
    lesson.answered("magmer", "correct")
    assert said in lesson.propose(reply).text
    assert lesson.propose().context["text"] == NEW


def test_an_unfinished_proposal_shows_progress_and_is_swept_up(lesson, monkeypatch):
    lesson.answered("magmer", "correct")
    for _twice in range(2):
        lesson.client.post(f"{lesson.url}propose/")
    assert lesson.client.get(f"{lesson.url}progress/").json()["working"]
    monkeypatch.setattr(sweeper, "GRACE", -sweeper.GRACE)
    assert sweeper._unfinished()[PROPOSE] == [Proposal.objects.get().pk]
    lesson.client.post(f"{lesson.url}discard/")
    assert lesson.client.get(f"{lesson.url}progress/").json() == {"working": False}


def test_similar_unsure_answers_are_offered_as_a_bucket(lesson):
    for text in ("it is lava", "Lava", "lava!", "cheese from the moon"):
        lesson.answered(text)
    assert lesson.client.get(lesson.url).context["groups"] == []
    Answer.objects.update(provisional=True)
    (group,) = lesson.client.get(lesson.url).context["groups"]
    assert len(group) == 3
    assert "already has" in lesson.client.post(f"{lesson.url}bucket/", {"name": "Correct", "meaning": "x"}).text
    lesson.client.post(f"{lesson.url}bucket/", {"name": "Says lava", "meaning": "Gives its name above ground."})
    step = drafts.read(drafts.of(lesson.activity).source).activity.steps["inside:rock"]
    assert step.buckets[-1] == "says_lava"
    assert step.tokens_for_ai == f"{OLD}\nsays_lava: Gives its name above ground."


def test_a_bucket_is_offered_whatever_was_added_and_after_the_queue_is_cleared(lesson):
    def offered():
        return lesson.client.get(lesson.url).context["groups"]

    for reply in ("not sure", "that is all I know", "my book has a picture"):
        answer = lesson.answered("lava")
        Answer.objects.filter(pk=answer.pk).update(text=f"lava\n{reply}", added=reply, provisional=True)
    assert offered() == [["lava"] * 3]
    for bucket, groups in [("correct", []), ("incorrect", [["lava"] * 3])]:
        for answer in Answer.objects.all():
            overriding.decide(lesson.teacher, answer, bucket)
        assert offered() == groups
    publish(editing.add_bucket(VOLCANOES.read_text(), "inside:rock", "lava", {}).source, activity=lesson.activity)
    assert offered() == []


def test_a_group_forms_round_its_most_typical_answer(lesson):
    for text in ("from the soil", "it gets food from the soil", "from the soil and dirt", "the soil"):
        Answer.objects.filter(pk=lesson.answered(text).pk).update(text=text, provisional=True)
    (group,) = lesson.client.get(lesson.url).context["groups"]
    assert (group[0], len(group)) == ("from the soil", 4)


def test_the_pages_queries_do_not_grow_with_answers(lesson, django_assert_num_queries):
    lesson.answered("magmer", "correct")
    lesson.client.get(lesson.url)
    with CaptureQueriesContext(connection) as few:
        lesson.client.get(lesson.url)
    count = len(few)
    for number in range(4):
        lesson.answered(f"magma {number}", "correct")
    with django_assert_num_queries(count):
        lesson.client.get(lesson.url)
