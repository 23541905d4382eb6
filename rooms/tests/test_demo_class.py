from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from activities import publishing
from mastery import records
from mastery.models import Completion, Evidence, Mastery, Offering
from mastery.tests.building import HALVES, small_course
from people.models import SchoolClass, User
from rooms.demo import classroom
from rooms.models import Answer, Assignment, Message, Room, Run

pytestmark = pytest.mark.django_db


@pytest.fixture
def demo(teacher):
    slug = small_course(teacher).slug
    return lambda *more: call_command("demo_class", "--course", slug, "--teacher", "teacher", *more, stdout=StringIO())


def test_a_varied_class_is_made_on_the_sample_with_no_job_or_event_and_removed_whole(
    settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.DATA_DIR = tmp_path
    User.objects.create(username="head", role="administrator")
    with django_capture_on_commit_callbacks() as later:
        call_command("demo_class", "--learners", "6", stdout=StringIO())
    assert not later and not Message.objects.filter(task__isnull=False).exists()
    school_class = SchoolClass.objects.get(name="Demonstration class (simulated)", joining="personal")
    assert school_class.enrolments.filter(student__is_active=False, personal_code=None).count() == 6

    assert classroom.learners().filter(answers=None).count() == 1
    assert Run.objects.filter(status="playing").exists() and Answer.objects.filter(provisional=True).exists()
    assert Mastery.objects.filter(flagged=True).exists() and Mastery.objects.filter(mistaken=True).exists()
    assert all(each.state == records.standing(each.learner_id, each.skill_id).state for each in Mastery.objects.all())
    due = Offering.objects.get().due
    assert Completion.objects.filter(completed__lt=due).exists()

    call_command("demo_class", "--remove", stdout=StringIO())
    assert [user.username for user in User.objects.all()] == ["head"]
    for model in (SchoolClass, Offering, Assignment, Room, Answer, Evidence, Mastery, Completion):
        assert not model.objects.exists()


def test_it_is_the_same_each_time(demo):
    def answers():
        demo("--learners", "2")
        given = list(Answer.objects.order_by("pk").values_list("author__name", "step", "text", "certainty"))
        demo("--remove")
        return given

    assert answers() == answers() != []


def test_a_second_class_is_refused_and_so_is_removing_one_with_a_real_student(demo):
    demo("--learners", "1")
    with pytest.raises(CommandError, match="already"):
        demo()
    SchoolClass.objects.get().enrolments.create(student=User.objects.create(username="real"))
    with pytest.raises(CommandError, match="real students"):
        demo("--remove")
    assert classroom.learners().exists()


@pytest.mark.parametrize(
    "option, value, cause",
    [("--learners", "0", "from 1 to 200"), ("--teacher", "nobody", "no teacher"), ("--course", "none", "no published")],
)
def test_bad_options_are_named(demo, option, value, cause):
    with pytest.raises(CommandError, match=cause):
        demo(option, value)
    assert not SchoolClass.objects.exists()


def test_a_course_whose_turns_need_a_model_is_refused(demo):
    kept = "        metadata_add: {reply: the-llms-response}\n        content_blocks:\n        - Right."
    publishing.publish(HALVES.replace("        content_blocks:\n        - Right.", kept), slug="halves")
    with pytest.raises(CommandError, match=r"Halves.*cannot be simulated"):
        demo()
