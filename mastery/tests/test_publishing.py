import pytest
import yaml

from activities import publishing as activities
from activities.models import Step
from mastery import checking, drafts, publishing
from mastery.contents import contents_of
from mastery.definition import Outline
from mastery.tests.building import small_course, source

pytestmark = pytest.mark.django_db


def test_publishing_derives_skills_parts_and_items():
    course = small_course(None)
    skills = course.skills.values_list("key", "threshold", "prerequisites", "item_count", "has_probe")
    assert list(skills) == [("halves", 0.9, [], 8, True), ("thirds", 0.8, ["halves"], 3, False)]
    assert list(course.parts.values_list("activity__slug", "required")) == [("halves", True), ("thirds", False)]
    assert course.items.filter(retired=False).count() == 11


def plain_activity(owner, buckets=("correct", "oops")):
    """It names no skill."""
    right, wrong = buckets
    step = {
        "step_id": "one",
        "title": "One",
        "question": "Why?",
        "tokens_for_ai": "Sort it.",
        "buckets": [right, wrong],
        "transitions": {right: {"next_section_and_step": "end"}, wrong: {"next_section_and_step": "lava:one"}},
    }
    text = yaml.safe_dump({"title": "Rocks", "sections": [{"section_id": "lava", "title": "Lava", "steps": [step]}]})
    return activities.publish(text, owner=owner).activity


def test_a_section_that_names_no_skill_becomes_one():
    course = publishing.create(drafts.with_activities(Outline(title="Earth"), [plain_activity(None)]), None)
    publishing.publish(course, None)
    assert list(course.skills.values_list("key", "title", "item_count")) == [("rocks/lava", "Lava", 1)]
    warnings = list(checking.warnings(contents_of(drafts.of(course))))
    assert len(warnings) == 1
    assert "“Lava” has only 1 question" in warnings[0]


def test_a_teachers_score_makes_a_question_count_and_its_wrong_answers_fail():
    outline = drafts.with_activities(Outline(title="Earth"), [plain_activity(None, ("good_answer", "oops"))])
    assert contents_of(outline).items == {}
    outline.activities[0].scores = {str(Step.objects.get().identity): {"good_answer": 1}}
    course = publishing.create(outline, None)
    publishing.publish(course, None)
    assert course.items.get().scores == {"good_answer": 1, "oops": 0}


def test_a_skill_with_no_items_stops_publishing():
    course = small_course(None)
    course.draft["skills"].append({"id": "tenths"})
    with pytest.raises(publishing.InvalidCourse, match="“tenths” has no question"):
        publishing.publish(course, None)
    assert course.versions.count() == 1


def test_items_follow_an_activity_that_is_published_again():
    course = small_course(None)
    before = dict(course.items.filter(skill__key="thirds").values_list("step__key", "pk"))
    version = activities.publish(source("thirds", {"t1": {}, "t4": {"skill": "quarters"}}), slug="thirds")
    asked = course.items.filter(retired=False, step__section__version=version)
    assert dict(asked.values_list("step__key", "skill__key")) == {"thirds:t1": "thirds", "thirds:t4": "quarters"}
    assert asked.get(skill__key="thirds").pk == before["thirds:t1"]
    assert set(course.items.filter(retired=True).values_list("pk", flat=True)) == {
        before["thirds:t2"],
        before["thirds:t3"],
    }
    assert course.skills.get(key="thirds").item_count == 1
    assert course.versions.count() == 1


def test_a_removed_activitys_skill_is_archived_and_no_longer_a_prerequisite():
    course = small_course(None)
    drafts.save(course, drafts.without_activity(drafts.of(course), "halves"), course.revision)
    publishing.publish(course, None)
    assert set(course.skills.values_list("key", "archived")) == {("halves", True), ("thirds", False)}
    assert course.skills.get(key="thirds").prerequisites == []
    assert (course.parts.count(), course.items.count(), course.items.filter(retired=True).count()) == (1, 11, 8)
