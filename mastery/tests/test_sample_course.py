import pytest
from django.conf import settings

from activities import engine, format
from activities.publishing import load_samples
from mastery import checking, samples
from mastery.contents import contents_of
from mastery.definition import Outline
from mastery.models import Course

FILES = sorted(settings.FIXTURES_DIR.glob("courses/*/*.activity.yaml"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_listed_answer_is_sorted_as_listed_and_each_question_has_help(path):
    reading = format.read_file(path)
    assert not reading.errors and not reading.warnings
    for step in (step for step in reading.activity.steps.values() if step.question):
        assert step.hints and step.solution
        listed = [(rule.text or rule.number, bucket) for bucket, rules in step.match.items() for rule in rules]
        for text, bucket in [*step.choices.items(), *listed]:
            assert text is None or engine.decide_by_rule(step, str(text)) == bucket, step.key


def test_a_site_that_has_the_sample_activities_gains_the_course_once(db):
    load_samples()
    samples.load()
    course = Course.objects.get(slug=samples.DEMONSTRATED)
    assert not list(checking.warnings(contents_of(Outline.model_validate(course.published.outline))))
    assert set(course.skills.values_list("item_count", "has_probe")) == {(7, True)}
    course.delete()
    samples.load()
    assert not Course.objects.exists()
