import pytest

from mastery.tests.building import small_course

pytestmark = pytest.mark.django_db


def test_publishing_derives_skills_parts_and_items():
    course = small_course(None)
    skills = course.skills.values_list("key", "threshold", "prerequisites", "item_count", "has_probe")
    assert list(skills) == [("halves", 0.9, [], 8, True), ("thirds", 0.8, ["halves"], 3, False)]
    assert list(course.parts.values_list("activity__slug", "required")) == [("halves", True), ("thirds", False)]
    assert course.items.filter(retired=False).count() == 11
